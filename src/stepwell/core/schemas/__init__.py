"""JSON Schema: reading one, bounding its cost, and checking values against it."""
