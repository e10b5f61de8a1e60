-- name: runs_with_keys
SELECT wanted.key, runs.run_id FROM rows(?3: key text) AS wanted CROSS JOIN runs
WHERE runs.db = ?1 AND runs.workflow_name = ?2 AND runs.idempotency_key = wanted.key;

-- name: get_webhook
SELECT body FROM webhooks WHERE db = ?1 AND pipeline = ?2;

-- name: insert_webhook
INSERT INTO webhooks (db, pipeline, body) VALUES (?1, ?2, ?3);

-- name: delete_webhook
DELETE FROM webhooks WHERE db = ?1 AND pipeline = ?2;

-- name: insert_deliveries
-- An unauthenticated request may name any database, so only a database that has a pipeline gets a log.
INSERT INTO webhook_deliveries (db, kind, run_id, body)
SELECT db, kind, run_id, body FROM rows(?1: db text, kind text, run_id text, body json) AS new
WHERE (SELECT name FROM pipelines WHERE pipelines.db = new.db LIMIT 1) IS NOT NULL;

-- name: trim_deliveries
DELETE FROM webhook_deliveries WHERE db = ?1 AND kind = ?2 AND id <= (
    SELECT id FROM webhook_deliveries WHERE db = ?1 AND kind = ?2 ORDER BY id DESC LIMIT 1 OFFSET ?3);

-- name: list_deliveries
-- An entry is not shown once its run has been pruned.
SELECT id, body FROM webhook_deliveries AS delivery
WHERE db = ?1 AND id < ?2
  AND (run_id = '' OR (SELECT id FROM runs WHERE runs.db = ?1 AND runs.run_id = delivery.run_id) IS NOT NULL)
ORDER BY id DESC LIMIT ?3;

-- name: get_default_watcher
SELECT definition FROM default_watchers WHERE db = ?1 AND pipeline = ?2;

-- name: delete_default_watcher
DELETE FROM default_watchers WHERE db = ?1 AND pipeline = ?2;

-- name: cron_pipelines
SELECT name, enabled, admission FROM pipelines JOIN definitions USING (digest)
WHERE db = ?1 AND name IN (SELECT name FROM rows(?2: name text) AS wanted);

-- name: latest_calls
-- The function of a cron job's latest call in each status. The status is a range for the reason in list_runs.
SELECT name, (SELECT needs FROM definitions WHERE digest = (
    SELECT queue FROM runs
    WHERE db = ?1 AND workflow_name = wanted.name AND status >= wanted.status AND status <= wanted.status
    ORDER BY status DESC, id DESC LIMIT 1)) AS needs
FROM rows(?2: name text, status text) AS wanted;

-- name: waiting_calls
SELECT run_id, (SELECT needs FROM definitions WHERE digest = runs.queue) AS needs FROM runs
WHERE db = ?1 AND workflow_name = ?2 AND status >= ?3 AND status <= ?3 ORDER BY status, id LIMIT ?4;
