"""The driver that takes a run through a compiled definition."""
