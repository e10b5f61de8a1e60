"""Functions for the backup example. Each is safe to repeat, as a step that a crash cut off will be."""

import zipfile
from pathlib import Path

from files import File

from stepwell import Plugin, StepContext

archives = Plugin("archives")


@archives.function(max_timeout=3600)
def pack(folder: Path, found: list[File], to: Path, ctx: StepContext) -> dict[str, str | int]:
    """Zip the files. The name comes from the idempotency key, so a second attempt replaces the first."""
    root, to = folder.expanduser().resolve(), to.expanduser().resolve()
    to.mkdir(parents=True, exist_ok=True)
    archive = to / f"{root.name}-{ctx.idempotency_key[:12]}.zip"
    partial = archive.with_suffix(".partial")
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as content:
        for path in [Path(file.path) for file in found]:
            if path.parent != to:
                content.write(path, path.relative_to(root))
    partial.replace(archive)
    return {"path": str(archive), "size": archive.stat().st_size}


@archives.function(max_timeout=3600)
def verify(archive: Path) -> int:
    """Read the archive back, and count its files."""
    with zipfile.ZipFile(archive) as content:
        if damaged := content.testzip():
            raise ValueError(f"{damaged} is damaged in {archive}")
        return len(content.namelist())


@archives.function
def older(archive: Path) -> list[str]:
    """The earlier backups of the same folder."""
    name = archive.stem.rpartition("-")[0]
    others = [path for path in archive.parent.glob(f"*-{'[0-9a-f]' * 12}.zip") if path != archive]
    return sorted(str(path) for path in others if path.stem.rpartition("-")[0] == name)


@archives.function
def delete(paths: list[Path]) -> int:
    for path in paths:
        path.unlink(missing_ok=True)
    return len(paths)
