"""Paths, templates and conditions: the language that a definition uses to read a run's data."""
