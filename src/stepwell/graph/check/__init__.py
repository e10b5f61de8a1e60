"""Checks that look at a whole definition: its data flow, and the warnings."""
