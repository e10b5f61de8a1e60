"""Definitions and tests as files: reading them, writing them, and hiding their credentials."""
