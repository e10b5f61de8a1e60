-- The outcomes of the latest requests to webhook triggers.
CREATE TABLE webhook_deliveries (
    id     INTEGER PRIMARY KEY,
    db     TEXT NOT NULL,
    kind   TEXT NOT NULL,  -- 'taken', 'refused' or 'misaddressed'; each is trimmed by itself
    run_id TEXT NOT NULL,  -- empty if it has no run
    body   TEXT NOT NULL
);
CREATE INDEX webhook_deliveries_by_db ON webhook_deliveries (db, id);

-- In format 1, a collection trigger that named no database watched 'default'. These pipelines' triggers still do.
CREATE TABLE default_watchers (
    db         TEXT NOT NULL,
    pipeline   TEXT NOT NULL,
    definition TEXT NOT NULL,  -- as it was at this migration
    PRIMARY KEY (db, pipeline)
);
INSERT INTO default_watchers (db, pipeline, definition)
SELECT db, name, body FROM pipelines JOIN definitions USING (digest)
WHERE db <> 'default' AND body LIKE '%"type":"collection"%';
