-- name: get_entry
SELECT body FROM cache_entries WHERE key = ?1 AND expires_ms > ?2;

-- name: put_entry
INSERT INTO cache_entries (key, expires_ms, body) VALUES (?1, ?2, ?3)
ON CONFLICT (key) DO UPDATE SET expires_ms = excluded.expires_ms, body = excluded.body;

-- name: delete_expired_entries
DELETE FROM cache_entries
WHERE expires_ms <= ?1 AND key IN (SELECT key FROM cache_entries WHERE expires_ms <= ?1 ORDER BY expires_ms LIMIT ?2);
