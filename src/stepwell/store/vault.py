"""The encrypted store of secrets. Its key is never in the database."""

import asyncio
import contextlib
import functools
import hashlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from stepwell.errors import ConflictError, InvalidError, NonRetryableError
from stepwell.store.database import Database, retry_through_outage

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_VARIABLE = "STEPWELL_MASTER_KEY"
_SHORTEST_KEY = 16
_NONCE_BYTES = 12
_ADVICE = "make one with: openssl rand -hex 32"


class Vault:
    def __init__(self, database: Database, key: Path | str | None) -> None:
        """`key` is used if the variable is not set.

        It is the key's text, or a file that is made on first use.
        """
        self._database = database
        self._key = key

    async def seal(self, db: str, name: str, value: str) -> str:
        cipher, nonce = await asyncio.to_thread(self._cipher, create=True), os.urandom(_NONCE_BYTES)
        return (nonce + cipher.encrypt(nonce, value.encode(), f"{db}/{name}".encode())).hex()

    async def reveal(self, db: str, name: str) -> str | None:
        found = await retry_through_outage(
            lambda: self._database.read(lambda sql: sql.fetch_tuples("get_secret", db, name))
        )
        if not found:
            return None
        from cryptography.exceptions import InvalidTag

        sealed = bytes.fromhex(found[0][0])
        nonce, encrypted = sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:]
        try:
            return self._cipher(create=False).decrypt(nonce, encrypted, f"{db}/{name}".encode()).decode()
        except InvalidTag:
            raise NonRetryableError(
                f"the secret {name} was stored under another master key; give this process that key in "
                f"{_VARIABLE}, or set the secret again"
            ) from None
        except (ConflictError, InvalidError) as error:
            raise NonRetryableError(f"the secret {name} cannot be read: {error}") from None

    def _cipher(self, *, create: bool) -> "AESGCM":
        key = os.environ.get(_VARIABLE) or self._key
        if key is None:
            raise ConflictError(f"on PostgreSQL, every node needs the same {_VARIABLE}; {_ADVICE}")
        if isinstance(key, Path):
            try:
                if create and not key.exists():
                    _make_key_file(key)
                key = os.fsdecode(key.read_bytes())
            except OSError as error:
                raise ConflictError(
                    f"cannot use the master key in {key}: {error.strerror}; restore it, or set {_VARIABLE}"
                ) from None
        if len(key.strip()) < _SHORTEST_KEY:
            raise InvalidError(f"the master key must have at least {_SHORTEST_KEY} characters; {_ADVICE}")
        return _derive(key.strip())


@functools.lru_cache(maxsize=4)
def _derive(key: str) -> "AESGCM":
    """Derive the cipher with a slow hash, because the key may be a passphrase that a person chose."""
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    return AESGCM(hashlib.scrypt(os.fsencode(key), salt=b"stepwell secrets", n=2**14, r=8, p=1, dklen=32))


def _make_key_file(path: Path) -> None:
    """Create a private key file atomically, and sync it before use. If two processes race, the first wins."""
    import tempfile

    with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=f"{path.name}-") as draft:
        draft.write(f"{os.urandom(32).hex()}\n")
        draft.flush()
        os.fsync(draft.fileno())
        with contextlib.suppress(FileExistsError):
            os.link(draft.name, path)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
