"""Stepwell: a durable pipeline engine. The public names are loaded when they are first used."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stepwell.actions.base import WebhookLog as WebhookLog
    from stepwell.actions.plugin import Plugin as Plugin
    from stepwell.context import StepContext as StepContext
    from stepwell.engine.engine import Engine as Engine
    from stepwell.engine.views import Event as Event
    from stepwell.engine.views import Page as Page
    from stepwell.engine.views import Pipeline as Pipeline
    from stepwell.engine.views import Run as Run
    from stepwell.engine.views import RunSummary as RunSummary
    from stepwell.engine.views import Validation as Validation
    from stepwell.engine.views import Waiting as Waiting
    from stepwell.errors import ConflictError as ConflictError
    from stepwell.errors import InvalidError as InvalidError
    from stepwell.errors import Issue as Issue
    from stepwell.errors import NonRetryableError as NonRetryableError
    from stepwell.errors import NotFoundError as NotFoundError
    from stepwell.errors import QueueFullError as QueueFullError
    from stepwell.errors import StepwellError as StepwellError
    from stepwell.errors import StorageError as StorageError
    from stepwell.errors import TooLargeError as TooLargeError
    from stepwell.kernel.limits import Limits as Limits
    from stepwell.kernel.state import RunStatus as RunStatus
    from stepwell.kernel.state import StepStatus as StepStatus
    from stepwell.store.sqlite.memory import MemoryDatabase as MemoryDatabase

_MODULES = {
    "actions.base": "WebhookLog",
    "actions.plugin": "Plugin",
    "context": "StepContext",
    "engine.engine": "Engine",
    "engine.views": "Event Page Pipeline Run RunSummary Validation Waiting",
    "errors": "ConflictError InvalidError Issue NonRetryableError NotFoundError QueueFullError StepwellError "
    "StorageError TooLargeError",
    "kernel.limits": "Limits",
    "kernel.state": "RunStatus StepStatus",
    "store.sqlite.memory": "MemoryDatabase",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'stepwell' has no attribute {name!r}")
        return getattr(importlib.import_module(f"stepwell.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
