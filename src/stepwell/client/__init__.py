"""The HTTP client, which calls an engine's methods on a server, and the worker that runs its workflows."""
