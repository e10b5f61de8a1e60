"""Functions for the examples that look through a folder. They read files and change none."""

import hashlib
import os
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from stepwell import NonRetryableError, Plugin, StepContext

files = Plugin("files")


@dataclass
class File:
    path: str
    size: int


@files.function(max_timeout=3600)
def scan(folder: Path, ctx: StepContext) -> list[File]:
    """Every file below `folder`, leaving out hidden folders and links."""
    if not folder.expanduser().is_dir():
        raise NonRetryableError(f"{folder} is not a folder")
    found = []
    for parent, folders, names in os.walk(folder.expanduser().resolve()):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        paths = [Path(parent, name) for name in sorted(names)]
        found += [
            File(str(path), path.stat().st_size) for path in paths if path.is_file() and not path.is_symlink()
        ]
    ctx.report(f"found {len(found):,} files")
    return found


@files.function
def by_type(found: list[File], top: int = 5) -> dict[str, int]:
    """The bytes that the bulkiest file types take."""
    sizes: Counter[str] = Counter()
    for file in found:
        sizes[Path(file.path).suffix.lower() or "(none)"] += file.size
    return dict(sizes.most_common(top))


@files.function
def largest(found: list[File], top: int = 3) -> list[File]:
    return sorted(found, key=lambda file: -file.size)[:top]


@files.function(max_timeout=3600)
def duplicates(found: list[File], ctx: StepContext) -> list[list[str]]:
    """Groups of files with the same content. Only files that share a size are read."""
    sizes = Counter(file.size for file in found)
    groups = defaultdict(list)
    for file in found:
        if ctx.signal.is_set():
            break
        if file.size and sizes[file.size] > 1:
            with Path(file.path).open("rb") as content:
                groups[hashlib.file_digest(content, "sha256").digest()].append(file.path)
    return [paths for paths in groups.values() if len(paths) > 1]
