from tests.steps.conftest import durable, host

__all__ = ["durable", "host"]
