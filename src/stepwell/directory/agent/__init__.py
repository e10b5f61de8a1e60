"""Replaces the whole pipeline with the operator's command or endpoint, whose items are checked too."""
