"""Async functions as durable runs. Start at `driver`, which replays one from its log."""
