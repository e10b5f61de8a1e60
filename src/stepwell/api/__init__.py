"""The HTTP API as data. The server, the client and the OpenAPI document all read this one table."""
