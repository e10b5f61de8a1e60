"""Reads from the operating system how much memory a subject holds, and how often the disks were synced."""

import contextlib
import subprocess
from pathlib import Path

_FLUSHES = 15  # Counting from zero, in a disk's `stat`. Linux has had it since 5.5.


def resident_mb(pid: int) -> float:
    """Of a process and of any server that it started."""
    return sum(_resident_kb_of_family(pid).values()) / 1024


def proportional_mb(pid: int) -> float:
    """For a process whose children share most of its pages: on Linux, a page counts only once."""
    sizes_kb = _resident_kb_of_family(pid)
    for member in sizes_kb:
        with contextlib.suppress(OSError, IndexError):
            rollup = Path(f"/proc/{member}/smaps_rollup").read_text()
            sizes_kb[member] = int(rollup.partition("Pss:")[2].split()[0])
    return sum(sizes_kb.values()) / 1024


def disk_syncs() -> int:
    """The whole machine's, since it started. It stays at zero where the system keeps no count."""
    disks = [device.parent for device in Path("/sys/block").glob("*/device")]  # Not volumes made of them.
    stats = [(disk / "stat").read_text().split() for disk in disks]
    return sum(int(stat[_FLUSHES]) for stat in stats if len(stat) > _FLUSHES)


def _resident_kb_of_family(head: int) -> dict[int, int]:
    with subprocess.Popen(["ps", "-A", "-o", "pid=,ppid=,rss="], stdout=subprocess.PIPE) as ps:
        rows = [map(int, line.split()) for line in ps.communicate()[0].splitlines()]
    return {pid: kb for pid, parent, kb in rows if head in (pid, parent) and pid != ps.pid}
