"""Reads which steps really executed from the file that plugins/tokens.py writes."""

import json
from collections import defaultdict
from typing import NamedTuple


class Execution(NamedTuple):
    token: str
    pid: int
    run_id: str
    step: str
    idempotency_key: str
    given: str


class ExecutionLog:
    def __init__(self, folder):
        self.executions = defaultdict(list)
        """The executions of each step, by run id and step key."""
        self.size_bytes = 0
        self._file = folder / "trail.jsonl"
        self._unended = {}

    def catch_up(self):
        with self._file.open("rb") as file:
            file.seek(self.size_bytes)
            lines = file.read().split(b"\n")[:-1]
        for line in lines:
            self.size_bytes += len(line) + 1
            # A kill can cut a write short, and the next entry then follows the partial one on the same line.
            entry = json.loads(line[line.rindex(b"[") :])
            if len(entry) == 1:
                del self._unended[entry[0]]
            else:
                execution = self._unended[entry[0]] = Execution(*entry)
                self.executions[execution.run_id, execution.step].append(execution)

    def in_flight(self, pid):
        self.catch_up()
        return [execution for execution in self._unended.values() if execution.pid == pid]

    def ran_elsewhere(self, execution):
        self.catch_up()
        return any(other.pid != execution.pid for other in self.executions[execution.run_id, execution.step])
