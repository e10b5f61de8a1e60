"""`Engine` and its namespaces: the service layer, which validates callers' input and connects the parts."""
