"""The PostgreSQL driver. Start at `database`.

The driver needs no session state, neither locks nor settings, so it works through a transaction pooler.
"""
