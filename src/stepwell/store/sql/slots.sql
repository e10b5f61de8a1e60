-- Queries for concurrency slots. The columns' names are explained at the top of runs.sql.

-- name: group_state
-- Occupancy is counted from run rows, so no crash can leak a slot.
SELECT (SELECT count(*) FROM runs WHERE turn = 'held' AND lane = ?1) AS held,
       (SELECT ticket FROM runs WHERE turn = 'wanted' AND lane = ?1 ORDER BY ticket LIMIT 1) AS first_ticket,
       (SELECT ticket FROM runs WHERE turn = 'wanted' AND lane = ?1 ORDER BY ticket DESC LIMIT 1) AS last_ticket,
       (SELECT max_turns FROM runs WHERE turn = 'wanted' AND lane = ?1 ORDER BY ticket LIMIT 1) AS max_turns;

-- name: count_queued
SELECT count(*) AS count FROM runs WHERE turn = 'wanted' AND lane = ?1;

-- name: first_queued
SELECT id, max_turns FROM runs WHERE turn = 'wanted' AND lane = ?1 ORDER BY ticket LIMIT ?2;

-- name: grant_slots
UPDATE runs SET turn = 'held', due_ms = coalesce(due_ms, ?2)
WHERE id IN (SELECT id FROM rows(?1: id int) AS granted);

-- name: parked_runs_due
-- A node that had a replay mismatch on a run gives the other nodes a head start.
SELECT id, lane, max_turns, turn, ticket FROM runs
WHERE wake_ms <= ?1 AND lineage LIKE ?2 AND (coalesce(misfit, '') <> ?3 OR wake_ms <= ?1 - 5000)
ORDER BY wake_ms, id LIMIT ?4;

-- name: unowned_runs
SELECT runs.id, lane, max_turns, turn, ticket
FROM rows(?1: id int) AS addressed CROSS JOIN runs
WHERE runs.id = addressed.id AND owner IS NULL;

-- name: wake_runs
UPDATE runs SET turn = new.turn, ticket = new.ticket, wake_ms = NULL, due_ms = coalesce(due_ms, ?2)
FROM rows(?1: id int, turn text, ticket int) AS new
WHERE runs.id = new.id;

-- name: slot_holders
SELECT run_id FROM runs WHERE turn = 'held' AND lane = ?1 ORDER BY ticket LIMIT 5;
