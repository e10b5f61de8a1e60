"""A node: the part of a process that owns runs, commits their events and performs their effects.

Start at `node`, which is the loop that the other modules serve.
"""
