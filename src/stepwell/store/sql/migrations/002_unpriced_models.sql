-- A model with no known price that a step has asked to call under this budget.
ALTER TABLE budgets ADD COLUMN unpriced_model TEXT;
-- Whether its cap in dollars was added while its run was under way.
ALTER TABLE budgets ADD COLUMN has_late_dollars INTEGER NOT NULL DEFAULT 0;
