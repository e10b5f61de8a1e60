"""`Engine` and its namespaces: the one service layer, which checks what callers give and wires the rest."""
