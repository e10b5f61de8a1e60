"""Reads and writes the files that hold definitions and tests, and hides their credentials."""
