"""The SQLite driver: `file` for a database that processes share, `memory` for one that tests share."""
