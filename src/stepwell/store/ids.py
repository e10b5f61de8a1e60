"""Makes random ids for nodes and runs, and credentials, which are stored only as hashes."""

import hashlib
import os


def new_node_id() -> str:
    return os.urandom(8).hex()


def new_run_id(now_ms: int) -> str:
    """Run ids are ordered by time, which keeps their index compact."""
    return f"{now_ms:011x}{os.urandom(7).hex()}"


def new_lineage(parent: str | None = None) -> str:
    """A lineage is a random value for each ancestor and for the run. Idempotency keys derive from it."""
    own = os.urandom(12).hex()
    return own if parent is None else f"{parent}.{own}"


def new_credential(prefix: str) -> str:
    return f"{prefix}_{os.urandom(24).hex()}"


def hashed(credential: str) -> str:
    return hashlib.sha256(credential.encode(errors="surrogatepass")).hexdigest()
