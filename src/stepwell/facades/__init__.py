"""The outside services that a step uses by capability, never by name: a protocol for each, and providers."""
