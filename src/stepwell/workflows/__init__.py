"""Runs async functions as durable workflows. Start reading at `driver`, which replays a run from its log."""
