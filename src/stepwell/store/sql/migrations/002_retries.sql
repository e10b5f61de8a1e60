-- The id of the run's latest retry. It is the only column that changes after a run has ended.
ALTER TABLE runs ADD COLUMN retried_by TEXT;

-- Format 1 records a retry only in the retry's first event. PostgreSQL cannot read JSON that holds a NUL, so that
-- is replaced first. A completed run that never started was skipped, and so retried nothing.
-- Each join must follow an index, since our connections turn PostgreSQL's hash and merge joins off.
WITH latest AS MATERIALIZED (
    SELECT db, json(replace(body, '\u0000', '\u0020')) -> 'origin' ->> 'retryOf' AS retry_of, max(runs.id) AS id
    FROM runs CROSS JOIN events
    WHERE run = runs.id AND seq = 1 AND body LIKE '%"retryOf":%' AND (status <> 'completed' OR started_ms IS NOT NULL)
    GROUP BY 1, 2
)
UPDATE runs SET retried_by = (SELECT run_id FROM runs AS retry WHERE retry.id = latest.id)
FROM latest
WHERE runs.db = latest.db AND runs.run_id = latest.retry_of AND runs.id < latest.id;
