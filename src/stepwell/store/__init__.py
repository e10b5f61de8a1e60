"""The stored data and the transactions that change it. Each query is written once, in `sql/`.

A transaction is an async function over a `Session`. A `Database` decides where and how it runs.
"""
