-- name: set_signal_waits
INSERT INTO signal_waits (run, name, waiters, schemas)
SELECT run, name, waiters, schemas FROM rows(?1: run int, name text, waiters int, schemas text) AS new
WHERE true
ON CONFLICT (run, name) DO UPDATE SET waiters = excluded.waiters, schemas = excluded.schemas;

-- name: end_signal_waits
DELETE FROM signal_waits WHERE (run, name) IN (SELECT run, name FROM rows(?1: run int, name text) AS ended);

-- name: insert_signal_keys
INSERT INTO signal_keys (run, key, digest)
SELECT run, key, digest FROM rows(?1: run int, key text, digest text) AS new;
