"""What an action is, and what it is given for one attempt."""

import hashlib
from collections.abc import Callable
from datetime import datetime
from typing import Any, Protocol

from msgspec import Struct

from stepwell.actions.secrets import Secrets
from stepwell.graph.paths import Scope


class WebhookLog(Struct, rename="camel", kw_only=True):
    """One attempt of an `http` step. It holds no request header value or query string.

    Nor does it hold the reply, which may echo them. That is the step's output.
    """

    run_id: str
    step_id: str
    attempt: int
    method: str
    url: str | None = None
    request_headers: list[str] = []
    status: int | None = None
    error: str | None = None
    duration_ms: int = 0
    created_at: datetime | None = None


class Call:
    """One attempt at an effect."""

    db: str
    run_id: str
    lineage: str
    key: str
    attempt: int
    secrets: Secrets | None = None
    """Those that the attempt has resolved."""
    webhook_log: WebhookLog | None = None
    on_abandon: Callable[[], None] | None = None

    @property
    def idempotency_key(self) -> str:
        return hashlib.sha256(f"{self.lineage}/{self.key}".encode()).hexdigest()[:32]

    def with_secrets(self, scope: Scope) -> Scope:
        return Scope(scope.run_id, scope.state, self._secret)

    def report(self, line: str) -> None:
        """Log a line of progress, from any thread."""
        raise NotImplementedError

    def _secret(self, name: str) -> str:
        self.secrets = self.secrets or Secrets(self.db)
        return self.secrets.resolve(name)


class Action(Protocol):
    def timeout_s(self, effect: Any, requested_s: float | None) -> float: ...

    async def perform(self, effect: Any, call: Call) -> object:
        """Return the step's output, or raise."""
