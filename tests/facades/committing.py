"""A script that commits to FOLDER, and copies the folder before each git command and each file change.

Each copy is what a kill at that moment would have left. With `kill`, the process is killed once the branch
has moved.
"""

import asyncio
import itertools
import os
import shutil
import signal
import sys

from tests.facades.supplying import facade_of

FILES = {"README.md": b"two\n", "data/a/a.yml": None, "data/c/c.yml": b"c\n"}
MOMENTS = {"subprocess.Popen", "os.rename", "os.link", "os.remove"}


def main(folder, copies):
    numbers, seen = itertools.count(), []

    def copy(event, arguments):
        if event not in MOMENTS:
            return
        if copies == "kill":
            if event == "os.rename" and str(arguments[1]).endswith("c.yml"):
                os.kill(os.getpid(), signal.SIGKILL)
            return
        found = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)  # noqa: PTH118
        state = {(path, os.lstat(path).st_ino) for path in found if "scratch" not in path}
        if state not in seen:
            seen.append(state)
            shutil.copytree(folder, f"{copies}/{next(numbers)}")

    git = facade_of("local-git", root=folder)
    sys.addaudithook(copy)
    asyncio.run(git.commit(FILES, "Update"))


if __name__ == "__main__":
    main(*sys.argv[1:])
