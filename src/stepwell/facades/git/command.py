"""Running the user's git on a repository that is not trusted.

A repository's config and attributes can name commands. Callers keep to plumbing and `status`, and what those
could still run is switched off here: hooks, filters, the file monitor, and fetching missing objects.
"""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from stepwell.core.values import storable
from stepwell.errors import NonRetryableError, StepError

_MIN_VERSION = (2, 31)  # An older git would ignore the settings below.
_TIMEOUT_S = 600
# The environment variables that git inherits. The other GIT_ variables say where a repository is, and are set
# when Stepwell is started from a hook.
_KEPT = re.compile(r"(?!GIT_)|GIT_(AUTHOR_|COMMITTER_|SSH|SSL_|ASKPASS|EXEC_PATH|CONFIG_(?!PARAMETERS))")
_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
    "core.splitIndex": "false",
    "core.protectNTFS": "true",
    "core.protectHFS": "true",
    "core.safecrlf": "false",
    "core.fsync": "committed",
    "core.fsyncMethod": "batch",  # Otherwise git flushes the disk once for each folder.
    "i18n.commitEncoding": "UTF-8",
}
_OFF = {
    "filter": {"clean": "", "smudge": "", "process": "", "required": "false"},
    "hook": {"enabled": "false"},
}


class Git:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.held: tuple[int, ...] = ()
        """The file descriptors of held locks. A git command that outlives this process keeps them held."""
        self._environment = {name: value for name, value in os.environ.items() if _KEPT.match(name)} | {
            "GIT_CEILING_DIRECTORIES": str(folder.parent),
            "GIT_ALLOW_PROTOCOL": "none",
            "GIT_NO_REPLACE_OBJECTS": "1",
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_TERMINAL_PROMPT": "0",
        }
        if tuple(map(int, re.findall(r"\d+", version := self.text("version"))[:2])) < _MIN_VERSION:
            raise NonRetryableError(f"{version} is too old; install git 2.31 or later")
        entries = (entry.partition("\n") for entry in self.names("config", "--list", "-z"))
        self.config = {key: value for key, _, value in entries}
        self._override(_SETTINGS)
        for key in self.config:
            section, _, rest = key.partition(".")
            if section in _OFF and "." in rest:
                self._override(
                    {f"{key.rpartition('.')[0]}.{name}": off for name, off in _OFF[section].items()}
                )
        if not self.config.get("user.name"):
            self._override({"user.name": "Stepwell"})
        if not self.config.get("user.email"):
            self._override({"user.email": os.environ.get("EMAIL") or "stepwell@localhost"})

    def pin_work_tree(self) -> None:
        """Make `folder` the work tree, whatever `core.worktree` says."""
        self._environment["GIT_WORK_TREE"] = str(self.folder)

    def run(self, *arguments: str, input: bytes = b"", may_fail: bool = False, **variables: str) -> bytes:
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self.folder,
                env=self._environment | variables,
                input=input,
                capture_output=True,
                timeout=_TIMEOUT_S,
                pass_fds=self.held,
                start_new_session=True,  # Stepwell handles Ctrl-C, which must not stop git half way.
            )
        except FileNotFoundError:
            raise NonRetryableError("git was not found; install it and put it on the PATH") from None
        except subprocess.TimeoutExpired:
            raise StepError(f"git {arguments[0]} did not finish within {_TIMEOUT_S} seconds") from None
        if done.returncode and not (may_fail and done.returncode == 1):
            said = re.sub(r"://[^/\s]*@", "://", done.stderr.decode(errors="replace").strip())
            raise StepError(f"git {arguments[0]} failed: {storable(said, 1000)}")
        return done.stdout

    def text(self, *arguments: str, input: bytes = b"", may_fail: bool = False, **variables: str) -> str:
        return os.fsdecode(self.run(*arguments, input=input, may_fail=may_fail, **variables)).rstrip("\r\n")

    def names(self, *arguments: str) -> list[str]:
        """Run a command that is given `-z`, and split its output."""
        return os.fsdecode(self.run(*arguments)).split("\0")[:-1]

    def _override(self, settings: Mapping[str, str]) -> None:
        """Override config through the environment. `-c` cannot express a filter with `=` in its name."""
        for key, value in settings.items():
            count = int(self._environment.get("GIT_CONFIG_COUNT") or 0)
            self._environment |= {
                f"GIT_CONFIG_KEY_{count}": key,
                f"GIT_CONFIG_VALUE_{count}": value,
                "GIT_CONFIG_COUNT": str(count + 1),
            }
