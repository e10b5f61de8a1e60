"""HTTP out: the engine's methods on a server, and a worker that runs workflows for one."""
