"""Effects: one action for each kind that a step can ask for."""
