-- The id of the run's latest retry. It is the only column that changes after a run has ended.
ALTER TABLE runs ADD COLUMN retried_by TEXT;

-- Format 1 records a retry only in the retry's first event. PostgreSQL cannot read JSON that holds a NUL, so that
-- is replaced first. A completed run that never started was skipped, and so retried nothing.
WITH retries AS MATERIALIZED (
    SELECT runs.id, db, run_id, json(replace(body, '\u0000', '\u0020')) -> 'origin' ->> 'retryOf' AS retry_of
    FROM runs CROSS JOIN events
    WHERE run = runs.id AND seq = 1 AND body LIKE '%"retryOf":%' AND (status <> 'completed' OR started_ms IS NOT NULL)
)
UPDATE runs SET retried_by = latest.run_id
FROM retries AS latest
WHERE latest.id IN (SELECT max(id) FROM retries GROUP BY db, retry_of)
  AND runs.db = latest.db AND runs.run_id = latest.retry_of AND runs.id < latest.id;
