-- Which stored pipeline starts which, in a step or as its onFailure.
CREATE TABLE pipeline_calls (
    db     TEXT NOT NULL,
    callee TEXT NOT NULL,  -- empty if the caller was stored in format 1, so that its definition must be read
    caller TEXT NOT NULL,
    PRIMARY KEY (db, callee, caller)
);
CREATE INDEX pipeline_calls_by_caller ON pipeline_calls (db, caller);

INSERT INTO pipeline_calls (db, callee, caller)
SELECT db, '', name FROM pipelines JOIN definitions USING (digest)
WHERE body LIKE '%"type":"pipeline"%' OR body LIKE '%"onFailure":"%';
