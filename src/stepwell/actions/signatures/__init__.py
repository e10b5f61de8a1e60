"""What is read from a user's function: its parameters, its result and a digest of its code."""
