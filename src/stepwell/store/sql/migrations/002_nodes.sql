-- When a run's owner last wrote its row. A time in the future shows that the clock has gone back since.
ALTER TABLE runs ADD COLUMN placed_ms INTEGER;

-- JSON: by the name of each function that the node has, the digest and the generation of its signature.
ALTER TABLE nodes ADD COLUMN signatures TEXT;
