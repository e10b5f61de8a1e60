"""A retry: a new run with an ended run's input, which reuses the results that still hold."""
