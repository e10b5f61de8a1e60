"""The outside services that a step uses by capability: a protocol for each, and its providers."""
