"""For the tests of programs that use Stepwell."""

from stepwell.testing.drill import DrillReport
from stepwell.testing.export import export_run
from stepwell.testing.mocks import MockPipelineBuilder
from stepwell.testing.scenario import Scenario
from stepwell.testing.spec import Call, Mock
from stepwell.testing.verdict import Result

__all__ = ["Call", "DrillReport", "Mock", "MockPipelineBuilder", "Result", "Scenario", "export_run"]
