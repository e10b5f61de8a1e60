"""Starts runs from schedules, webhooks and record writes. Each run commits together with its cause."""
