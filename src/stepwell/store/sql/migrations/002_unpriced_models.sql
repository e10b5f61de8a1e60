-- A model with no known price that a step has asked to call under this budget.
ALTER TABLE budgets ADD COLUMN unpriced_model TEXT;
-- Whether the budget's cap in dollars was added after its run had started.
ALTER TABLE budgets ADD COLUMN has_late_dollars INTEGER NOT NULL DEFAULT 0;
