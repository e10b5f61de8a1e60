"""How long a step waits after a failure."""

import hashlib

from msgspec import Struct

from stepwell.core.durations import MAX_DURATION_MS


class BackoffPolicy(Struct, frozen=True, gc=False):
    is_exponential: bool = False
    delay_ms: int = 1000
    max_ms: int = MAX_DURATION_MS
    jitter: float = 0
    """The largest share of a wait that may be taken off it."""

    def wait_ms(self, failures: int, seed: str) -> int:
        wait_ms = min(self.delay_ms * (1 << failures - 1 if self.is_exponential else failures), self.max_ms)
        chance = int.from_bytes(hashlib.sha256(f"{failures}/{seed}".encode()).digest()[:4]) / 2**32
        return round(wait_ms * (1 - self.jitter * chance))
