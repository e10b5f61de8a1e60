"""What is true of every run, whoever drives it. Pure: time and ids come in as arguments.

Read in this order: `events` (what can happen), `state` (the fold), `operations` (what a driver may ask
for), `run` (the rules).
"""
