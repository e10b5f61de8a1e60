"""The HTTP server, which authenticates and limits requests and turns each into a call on the engine."""
