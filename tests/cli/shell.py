"""The real command, in real processes, in a folder of the test's own."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from tests.building import call, pipeline, step

STEPWELL = Path(sys.executable).with_name("stepwell")
PLUGINS = ("--plugins", str(Path(__file__).with_name("plugins")))
ECHO = pipeline(step("a", "set", values={"x": 1}), output={"got": "{{input}}"})
ASKS = pipeline(step("ask", "signal", name="go"), output={"got": "{{steps.ask.output}}"})
HOLDS = pipeline(call("first", "t/mark"), call("hold", "t/hold", ["first"]))


def wait_for(condition, explain=str):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.01)
    return result


def commands_in(text):
    return re.findall(r"^  (\S*(?:stepwell|python\S* -m stepwell) .*?)\r?$", text, re.MULTILINE)


class Process:
    def __init__(self, words, files, **options):
        self._out, self._err = files.with_suffix(".out"), files.with_suffix(".err")
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.popen = subprocess.Popen(
                words,
                start_new_session=True,
                # A test runner in the background may have been told to ignore Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                **{"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err, **options},
            )

    @property
    def out(self):
        return self._out.read_text("utf-8")

    @property
    def err(self):
        return self._err.read_text("utf-8", "replace")

    @property
    def json(self):
        return json.loads(self.out)

    def says(self, text):
        wait_for(lambda: self.popen.poll() is not None or text in self.err, lambda: self.err)
        assert text in self.err
        return self

    def send(self, number):
        """To the whole group, as a terminal does."""
        os.killpg(self.popen.pid, number)
        return self

    def ends(self, status=0):
        assert self.popen.wait(60) == status, self.err
        assert "Traceback" not in self.err
        return self


class Shell:
    def __init__(self, root):
        self.folder = root / "work"
        self.folder.mkdir()
        self._root = root
        self._processes = []

    def write(self, name, content):
        data = content if isinstance(content, str | bytes) else json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return name

    def spawn(self, words, env=None, **options):
        options = {"cwd": self.folder, "env": {**os.environ, "PYTHONUTF8": "1", **(env or {})}, **options}
        self._processes.append(Process(words, self._root / str(len(self._processes)), **options))
        return self._processes[-1]

    def start(self, *words, **options):
        return self.spawn([STEPWELL, *words], **options)

    def __call__(self, *words, status=0, **options):
        return self.start(*words, **options).ends(status)

    def paste(self, command, **options):
        return self.spawn(["bash", "-c", command], **options)

    def refuses(self, *words, **options):
        """Returns the one message, having checked that people and programs were both given it."""
        refused = self(*words, "--json", status=2, **options)
        assert refused.err.count("error: ") == 1
        assert refused.json["error"]["message"]
        return refused.err

    def statuses(self, *options):
        return {run["runId"]: run["status"] for run in self("runs", "list", "--json", *options).json["data"]}

    def close(self):
        for process in self._processes:
            if process.popen.poll() is None:
                process.send(signal.SIGKILL).popen.wait()
