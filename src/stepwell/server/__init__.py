"""HTTP in: who may ask, how much, and how a request becomes a call. The rules of runs are the engine's."""
