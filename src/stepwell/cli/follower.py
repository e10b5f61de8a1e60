"""Stays with one run for `stepwell run`, shows its progress, and says what to do whenever it waits."""

import asyncio
import contextlib
from argparse import Namespace
from collections import deque

from stepwell.cli.options import Backend
from stepwell.cli.pasting import command_line, resume_command, signal_command
from stepwell.cli.progress import Progress
from stepwell.cli.terminal import Terminal, one_line
from stepwell.cli.tracks import Tracks
from stepwell.engine.engine import Engine
from stepwell.engine.views import Run, RunSummary
from stepwell.errors import ConflictError, QueueFullError, StepwellError, StorageError, UnreachableError

_FRAME_S = 0.1
_QUIET_FRAMES = 5
_REMOTE_QUIET_FRAMES = 50
_DESCENDANTS_SEARCHED = 200
_DESCENDANTS_SHOWN = 5


class Follower:
    def __init__(self, backend: Backend, run: Run, args: Namespace, terminal: Terminal) -> None:
        self._workflow = backend.workflow
        self._engine = backend if isinstance(backend, Engine) else None
        """None if a server does the work."""
        self._run = run
        self._args = args
        self._terminal = terminal
        self._tracks = Tracks(run.steps)
        self._progress = Progress(self._tracks, terminal)
        self._seq = 0
        self._told: set[tuple[str, str]] = set()

    async def follow(self, display: contextlib.ExitStack) -> Run:
        """Returns the ended run, once its descendants too have done all that they can for now.

        `display` takes the live table down. Its caller stops the engine first, since that is more urgent.
        """
        workflow, run_id = self._workflow, self._run.run_id
        is_new = self._run.started_at is None and self._run.completed_at is None
        for event in () if is_new else await workflow.events(run_id):
            self._tracks.add(event)
            self._seq = event.seq
        if self._run.completed_at is None:
            display.enter_context(self._progress.showing())
        if self._engine:
            await self._engine.workflow.attend(run_id)
        if self._run.completed_at is None:
            try:
                await self._watch()
            except asyncio.CancelledError:
                self._tracks.interrupt()
                raise
        if self._engine:
            await self._engine.idle()
        await self._tell_of_descendants()
        return await workflow.get(run_id)

    async def _watch(self) -> None:
        tasks = [asyncio.create_task(self._read_events()), asyncio.create_task(self._tick())]
        try:
            for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
        self._progress.refresh()

    async def _read_events(self) -> None:
        async for event in self._workflow.watch(self._run.run_id, after=self._seq):
            self._seq = event.seq
            if track := self._tracks.add(event):
                self._progress.changed(track)

    async def _tick(self) -> None:
        seq, quiet_frames, period = -1, 0, _QUIET_FRAMES if self._engine else _REMOTE_QUIET_FRAMES
        while True:
            self._progress.refresh()
            for track in self._tracks.by_id.values():
                if track.signal is not None:
                    self._tell_of_signal(self._run, track.id, track.signal)
            seq, quiet_frames = self._seq, quiet_frames + 1 if seq == self._seq else 0
            if quiet_frames == _QUIET_FRAMES:
                with contextlib.suppress(StepwellError):  # The watch reports it.
                    await self._tell_of_turn()
            if quiet_frames and (quiet_frames - _QUIET_FRAMES) % period == 0:
                with contextlib.suppress(StorageError, UnreachableError, QueueFullError):
                    await self._look_into(self._run.run_id)
            await asyncio.sleep(_FRAME_S)

    def _tell_of_signal(self, run: Run, step_id: str, name: str) -> None:
        if (run.run_id, step_id) in self._told:
            return
        self._told.add((run.run_id, step_id))
        definition = run.execution_context.definition or {"steps": []}
        about = [step.get("description") for step in definition["steps"] if step["id"] == step_id]
        said = "".join(f" ({one_line(text)})" for text in about if text)
        command = signal_command(self._args, run.run_id, name, step_id, definition)
        self._terminal.note(f"Step {step_id} waits for a signal{said}. To send it:\n  {command}")

    async def _look_into(self, run_id: str) -> None:
        """Tell of what the run's awaited children wait for. Code that does not fit will not change here."""
        if self._engine and not self._engine.workflows:
            return
        run = await self._workflow.get(run_id)
        for reason in run.waiting_on or ():
            if reason.type == "code" and self._engine:
                cancel = command_line(self._args, "runs cancel", [run_id])
                raise ConflictError(
                    f"run {run_id} waits for {reason.message}. Bring back the code that it began with, "
                    f"or cancel it:\n  {cancel}"
                )
            if reason.type == "signal" and reason.step and reason.name:
                self._tell_of_signal(run, reason.step, reason.name)
            elif self._is_up_to_others(run, reason.type) and (run_id, "") not in self._told:
                self._told.add((run_id, ""))
                whose = "Run" if run_id == self._run.run_id else "Child run"
                self._terminal.note(f"{whose} {run_id} waits for {reason.message}")
            elif reason.type == "child":
                await self._look_into(reason.run_ids[0])

    def _is_up_to_others(self, run: Run, wait: str) -> bool:
        if self._engine:
            return wait == "queue" and run.workflow_name not in self._engine.workflows
        return wait in ("queue", "node", "code")

    async def _tell_of_turn(self) -> None:
        if any(track.status == "running" for track in self._tracks.by_id.values()):
            return
        for reason in (await self._workflow.get(self._run.run_id)).waiting_on or ():
            if reason.type != "turn":
                continue
            self._terminal.note(f"Waiting for {reason.message}")
            for holder in [await self._workflow.get(run_id) for run_id in reason.run_ids]:
                if holder.waiting_on:
                    resume = resume_command(self._args, holder.run_id)
                    cancel = command_line(self._args, "runs cancel", [holder.run_id])
                    self._terminal.note(
                        f"That run waits for {holder.waiting_on[0].message}. If no process has it in hand, "
                        f"resume or cancel it:\n  {resume}\n  {cancel}"
                    )

    async def _tell_of_descendants(self) -> None:
        parents, unfinished = deque([self._run.run_id]), list[RunSummary]()
        for _ in range(_DESCENDANTS_SEARCHED):
            if parents and len(unfinished) < _DESCENDANTS_SHOWN:
                children = await self._workflow.list(parent_run_id=parents.popleft(), limit=1000)
                parents.extend(child.run_id for child in children)
                unfinished += [child for child in children if child.completed_at is None]
        for child in unfinished[:_DESCENDANTS_SHOWN]:
            reasons = " and ".join(reason.message for reason in child.waiting_on or ())
            state = f"waits for {reasons}" if reasons else "is running in another process"
            self._terminal.note(f"Child run {child.run_id} of {child.workflow_name} {state}")
            for reason in child.waiting_on or ():
                if reason.type == "signal" and reason.step and reason.name:
                    self._tell_of_signal(await self._workflow.get(child.run_id), reason.step, reason.name)
        if self._engine is None or self._args.db == ":memory:":
            return
        names = {child.workflow_name for child in unfinished}
        if names & self._engine.workflows or any(name.startswith("pipeline.") for name in names):
            self._terminal.note(
                f"To carry its children on:\n  {resume_command(self._args, self._run.run_id)}"
            )
