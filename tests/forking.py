"""Starts Python processes quickly, by forking a parent that has already imported the engine.

Imports are most of the cost of a short process. Each child still has its own arguments, environment, folder,
output and exit status. Run as a script, this module is the parent: it reads JSON requests from standard
input, one to a line, and prints a JSON reply to each.
"""

import atexit
import gc
import importlib
import json
import os
import runpy
import signal
import subprocess
import sys
import threading
import time

_IMPORTED = (
    *("stepwell.cli.lifetime", "stepwell.client.client", "stepwell.engine.engine"),
    *("aiohttp", "asyncpg", "yaml"),
)
_IMPORTED_FOR_A_MODEL = ("genai_prices.data", "openai.resources.chat", "pydantic_ai.models.openai")
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "SSL_")


def start(words, *, env, **options):
    """Like `Popen`, for a Python script or `python -c` or `-m`. It uses `Popen` when a fork would differ."""
    env = {"PYTHONUTF8": "1", **env}
    differences = [name for name, _ in env.items() ^ _PARENT.env.items() if name.startswith(_READ_AT_START)]
    if differences or not hasattr(os, "fork") or options.keys() != {"cwd", "stdout", "stderr"}:
        return _Started(words, env=env, stdin=subprocess.DEVNULL, start_new_session=True, **options)
    return _Forked(words, env, **options)


class _Started(subprocess.Popen):
    def wait_until_paused(self):
        os.waitpid(self.pid, os.WUNTRACED)


class _Forked:
    def __init__(self, words, env, cwd, stdout, stderr):
        self.args, self.returncode, self._lock = words, None, threading.Lock()
        self.pid = _PARENT.ask(words=words, env=env, cwd=cwd, stdout=stdout.name, stderr=stderr.name)

    def poll(self):
        return self._look(os.WNOHANG)

    def wait(self, timeout=float("inf")):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(0.01)
        return self.returncode

    def wait_until_paused(self):
        self._look(os.WUNTRACED)

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def _look(self, how):
        with self._lock:
            if self.returncode is None:
                self.returncode = _PARENT.ask(pid=self.pid, how=how)
            return self.returncode


class _Parent:
    def __init__(self):
        self.env, self._process, self._lock = {**os.environ, "PYTHONUTF8": "1"}, None, threading.Lock()

    def ask(self, **request):
        with self._lock:
            if self._process is None:
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
                self._process = subprocess.Popen([sys.executable, "-P", __file__], env=self.env, **pipes)
                atexit.register(self._process.communicate)
            self._process.stdin.write(f"{json.dumps(request, default=os.fspath)}\n".encode())
            self._process.stdin.flush()
            return json.loads(self._process.stdout.readline())


_PARENT = _Parent()


def _serve():
    """Serve requests. A forked child returns its request, and the parent returns None when its input ends."""
    for line in sys.stdin:
        request = json.loads(line)
        if "pid" in request:
            has_changed, status = os.waitpid(request["pid"], request["how"])
            answer = os.waitstatus_to_exitcode(status) if has_changed and not os.WIFSTOPPED(status) else None
        else:
            if "OPENAI_API_KEY" in request["env"]:
                _import(*_IMPORTED_FOR_A_MODEL)
            if not (answer := os.fork()):
                return request
        print(json.dumps(answer), flush=True)
    return None


def _import(*modules):
    gc.disable()
    for module in modules:
        importlib.import_module(module)
    gc.freeze()
    gc.enable()


def _become(words, env, cwd, stdout, stderr):
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number, path in enumerate((os.devnull, stdout, stderr)):
        os.dup2(opened := os.open(path, os.O_RDWR), number)
        os.close(opened)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    match words:
        case [sys.executable, "-c" | "-m" as how, what, *arguments]:
            sys.argv[:] = [how, *arguments]
            sys.path.insert(0, cwd)
            if how == "-c":
                exec(what, {"__name__": "__main__"})
            else:
                runpy.run_module(what, run_name="__main__", alter_sys=True)
        case [script, *_]:
            sys.argv[:] = words
            runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    _import(*_IMPORTED)
    if forked := _serve():
        _become(**forked)
