"""Which paths may be written: those that name one file inside the repository, on any file system."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable

from stepwell.errors import ConflictError, InvalidError

_MAX_NAME_BYTES, _MAX_PATH_BYTES = 255, 800
_FORBIDDEN = re.compile(r"[\x00-\x1f\x7f\\\ud800-\udfff]" + (r'|[<>:"|?*]' if os.name == "nt" else ""))
_IGNORED_BY_HFS = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
# Windows drops trailing dots and spaces, has short names, and reads `:` as the start of a stream's name.
_SPECIAL = re.compile(r"(\.git|git~\d+)?[. ]*(:.*)?")


def check_path(path: str) -> None:
    names = path.split("/")
    if _FORBIDDEN.search(path) or any(_SPECIAL.fullmatch(_folded(name)) for name in names):
        raise InvalidError(
            f"{path!r} is not a path inside the repository; write a relative one with /, and no .. or .git"
        )
    if len(path.encode()) > _MAX_PATH_BYTES or any(len(name.encode()) > _MAX_NAME_BYTES for name in names):
        raise InvalidError(f"the path {path[:60]!r}... is too long for some file systems; shorten it")


def check_additions(added: Iterable[str], kept: Collection[str]) -> None:
    """Refuse a new path that collides with another file or folder, even on a case-insensitive system."""
    taken: dict[str, str] = {}
    for path in kept:
        taken |= {_folded(place.rstrip("/")): place for place in _places(path)}
    for path in added:
        for place in _places(path):
            if (other := taken.setdefault(_folded(place.rstrip("/")), place)) != place:
                raise ConflictError(f"{path!r} cannot be written, since {other!r} has its place; rename one")


def _places(path: str) -> list[str]:
    """Return the path's folders, each with a trailing slash, and then the path itself."""
    return [*(path[: found.end()] for found in re.finditer("/", path)), path]


def _folded(name: str) -> str:
    return (
        name.lower()
        if name.isascii()
        else unicodedata.normalize("NFC", _IGNORED_BY_HFS.sub("", name).casefold())
    )
