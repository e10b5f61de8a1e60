"""Tells Stepwell's writes from a person's edits. What Stepwell cannot show it wrote counts as an edit.

A generated page ends in a seal: a comment with a digest of the text above it. For item files, the ledger has
a digest of each value that Stepwell wrote. The ledger also remembers items that a person has deleted.
"""

import hashlib
import json
import re
from collections.abc import Mapping

from msgspec import Struct

from stepwell.directory.repository.fields import mapping, text
from stepwell.directory.repository.yaml_files import UnusableError, decode, dump, encode_like, typed

_SEAL = "<!-- Stepwell rewrites the text above unless you edit it, and keeps what you add below. {} -->\n"
_SEALED = re.compile(r"^<!-- Stepwell rewrites [^\n]* ([0-9a-f]{12}) -->$\n?", re.MULTILINE)
_LEDGER_TITLE = (
    "# What Stepwell wrote, so that it can tell your edits from its own.\n"
    "# An item that you delete stays out for as long as its line is here.\n"
)


class LedgerEntry(Struct, frozen=True):
    name: str
    source_url: str
    written: dict[str, str]
    """The digest of each value that Stepwell wrote, by key."""


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(typed(value), sort_keys=True).encode()).hexdigest()[:12]


def may_write(key: str, in_file: Mapping[str, object], written: Mapping[str, str]) -> bool:
    """Return whether the key still holds what Stepwell wrote, or is absent and was never written."""
    return written.get(key) == (digest(in_file[key]) if key in in_file else None)


def sealed(page: str) -> bytes:
    return f"{page}\n{_SEAL.format(digest(page.strip()))}".encode()


def resealed(old: bytes, page: str) -> bytes | None:
    """Return `old` with its generated text replaced by `page`, or None if a person wrote or edited that."""
    try:
        content = decode(old)
    except UnusableError:
        return None
    seal = _SEALED.search(content)
    if seal is None or digest(content[: seal.start()].strip()) != seal[1]:
        return None
    if seal[1] == digest(page.strip()):
        return old
    return encode_like(old, sealed(page).decode() + content[seal.end() :])


def is_ours(page: bytes) -> bool:
    return resealed(page, "") is not None


def to_ledger(value: object) -> dict[str, LedgerEntry]:
    if value is not None and not isinstance(value, dict):
        raise UnusableError("it must hold an entry for each slug")
    return {slug: _to_entry(mapping(entry)) for slug, entry in mapping(value).items()}


def ledger_file(ledger: dict[str, LedgerEntry]) -> bytes:
    """Write the ledger with one line per item, so that git can merge two branches."""
    lines = (
        dump({slug: {"name": e.name, "source_url": e.source_url, "written": e.written}}, flow=True)[1:-2]
        for slug, e in sorted(ledger.items())
    )
    return (_LEDGER_TITLE + "".join(f"{line}\n" for line in lines)).encode()


def _to_entry(entry: dict[str, object]) -> LedgerEntry:
    written = {key: text(value) for key, value in mapping(entry.get("written")).items()}
    return LedgerEntry(text(entry.get("name")), text(entry.get("source_url")), written)
