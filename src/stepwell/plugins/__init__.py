"""Plugins: how they are written, found and put together."""
