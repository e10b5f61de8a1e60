"""A node: the part of a process that owns runs, commits their events and performs their effects.

Start reading at `node.py`, which has the loop that the other modules serve.
"""
