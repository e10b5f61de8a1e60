"""Actions, which perform steps' effects, and the conversion of typed values to and from JSON."""
