"""The fifteen steps. Code finds the candidates, a model chooses among them, and code checks its choice."""
