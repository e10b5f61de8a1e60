"""The plugins: the fifteen steps in their order, the three modifiers, and the replacement."""

from stepwell import Plugin
from stepwell.directory import settings
from stepwell.directory.request import AGENT, PIPELINE

plugins = (
    Plugin(PIPELINE, settings=settings.DIRECTORY),
    Plugin(AGENT, settings=settings.AGENT),
    Plugin("directory-health", modifies=PIPELINE),
    Plugin("directory-comparisons", modifies=PIPELINE, settings=settings.COMPARISONS),
    Plugin("directory-costs", modifies=PIPELINE),
)
