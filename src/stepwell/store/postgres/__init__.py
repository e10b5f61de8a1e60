"""The PostgreSQL driver. Start at `database`.

It keeps nothing in a session, neither locks nor settings, so it works through a transaction pooler.
"""
