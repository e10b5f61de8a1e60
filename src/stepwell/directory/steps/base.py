"""What the steps between the first and the last have in common."""

from stepwell.directory.calls import CACHE_TTL
from stepwell.directory.draft import Draft
from stepwell.steps import BasePipelineStep


class DraftStep(BasePipelineStep[Draft, Draft]):
    checkpoint = True
    checkpoint_ttl = CACHE_TTL
