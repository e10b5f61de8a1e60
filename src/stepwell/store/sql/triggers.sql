-- name: runs_with_keys
SELECT wanted.key, runs.run_id FROM rows(?3: key text) AS wanted CROSS JOIN runs
WHERE runs.db = ?1 AND runs.workflow_name = ?2 AND runs.idempotency_key = wanted.key;

-- name: get_webhook
SELECT body FROM webhooks WHERE db = ?1 AND pipeline = ?2;

-- name: insert_webhook
INSERT INTO webhooks (db, pipeline, body) VALUES (?1, ?2, ?3);

-- name: delete_webhook
DELETE FROM webhooks WHERE db = ?1 AND pipeline = ?2;
