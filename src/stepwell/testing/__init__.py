"""For the tests of programs that use Stepwell."""

from stepwell.testing.mocks import MockPipelineBuilder

__all__ = ["MockPipelineBuilder"]
