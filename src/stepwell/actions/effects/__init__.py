"""One action for each kind of effect that a JSON pipeline's step can ask for."""
