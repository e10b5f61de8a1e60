"""Converting typed Python values to JSON and back, by their annotations."""
