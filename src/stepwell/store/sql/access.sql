-- name: insert_token
INSERT INTO tokens (token_id, hash, name, role, db, created_ms) VALUES (?1, ?2, ?3, ?4, ?5, ?6);

-- name: find_token
SELECT * FROM tokens WHERE hash = ?1;

-- name: find_admin_token
SELECT * FROM tokens WHERE role = 'admin' AND db IS NULL LIMIT 1;

-- name: find_tokens_named
SELECT * FROM tokens WHERE name = ?1;

-- name: list_tokens
SELECT * FROM tokens WHERE token_id > ?1 ORDER BY token_id LIMIT ?2;

-- name: delete_token
DELETE FROM tokens WHERE token_id = ?1;

-- name: put_secret
INSERT INTO secrets (db, name, sealed, updated_ms) VALUES (?1, ?2, ?3, ?4)
ON CONFLICT (db, name) DO UPDATE SET sealed = excluded.sealed, updated_ms = excluded.updated_ms;

-- name: get_secret
SELECT sealed FROM secrets WHERE db = ?1 AND name = ?2;

-- name: get_secret_time
SELECT updated_ms FROM secrets WHERE db = ?1 AND name = ?2;

-- name: stored_secrets
SELECT secrets.name FROM rows(?2: name text) AS wanted CROSS JOIN secrets WHERE db = ?1 AND secrets.name = wanted.name;

-- name: list_secrets
SELECT name, updated_ms FROM secrets WHERE db = ?1 AND name > ?2 ORDER BY name LIMIT ?3;

-- name: delete_secret
DELETE FROM secrets WHERE db = ?1 AND name = ?2;
