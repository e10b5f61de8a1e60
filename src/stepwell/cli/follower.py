"""Works on one run for `stepwell run`, shows its progress, and says what to do whenever it waits."""

import asyncio
import contextlib
from argparse import Namespace
from collections import deque

from stepwell.cli.options import command_line
from stepwell.cli.progress import Progress
from stepwell.cli.terminal import Terminal
from stepwell.cli.tracks import Tracks
from stepwell.engine.engine import Engine
from stepwell.engine.views import Run, RunSummary
from stepwell.errors import StepwellError

_FRAME_S = 0.1
_QUIET_FRAMES = 5
_DESCENDANTS_SEARCHED = 200
_DESCENDANTS_SHOWN = 5


def resume_command(args: Namespace, run_id: str) -> str:
    plugins = [word for folder in args.plugins or () for word in ("--plugins", folder)]
    return command_line(args, "run", args.pipeline, "--run-id", run_id, *plugins)


class Follower:
    def __init__(self, engine: Engine, run: Run, args: Namespace, terminal: Terminal) -> None:
        self._engine = engine
        self._run = run
        self._args = args
        self._terminal = terminal
        self._tracks = Tracks(run.steps)
        self._progress = Progress(self._tracks, terminal)
        self._seq = 0

    async def follow(self) -> Run:
        """Returns the ended run, once its descendants too have done all that they can for now."""
        workflow, run_id = self._engine.workflow, self._run.run_id
        history = await workflow.events(run_id)
        await workflow.attend(run_id)
        for event in history:
            self._tracks.add(event)
            self._seq = event.seq
        if self._run.completed_at is None:
            await self._watch()
        await self._engine.idle()
        await self._tell_of_descendants()
        return await workflow.get(run_id)

    async def _watch(self) -> None:
        with self._progress.showing():
            ticker = asyncio.create_task(self._tick())
            try:
                async for event in self._engine.workflow.watch(self._run.run_id, after=self._seq):
                    self._seq = event.seq
                    if track := self._tracks.add(event):
                        self._progress.changed(track)
            finally:
                ticker.cancel()

    async def _tick(self) -> None:
        seq, quiet_frames, told = -1, 0, set[tuple[str, str | None]]()
        while True:
            self._progress.refresh()
            for track in self._tracks.by_id.values():
                if track.signal is not None and (track.id, track.signal) not in told:
                    told.add((track.id, track.signal))
                    command = command_line(
                        self._args, "signal", self._run.run_id, track.signal, "--data", "{}"
                    )
                    self._terminal.note(f"Step {track.id} waits for a signal. To send it:\n  {command}")
            seq, quiet_frames = self._seq, quiet_frames + 1 if seq == self._seq else 0
            if quiet_frames == _QUIET_FRAMES:
                with contextlib.suppress(StepwellError):  # The watch reports it.
                    await self._tell_of_turn()
            await asyncio.sleep(_FRAME_S)

    async def _tell_of_turn(self) -> None:
        if any(track.status == "running" for track in self._tracks.by_id.values()):
            return
        for reason in (await self._engine.workflow.get(self._run.run_id)).waiting_on or ():
            if reason.type == "turn":
                self._terminal.note(f"Waiting for {reason.message}")
            for holder in [await self._engine.workflow.get(run_id) for run_id in reason.run_ids]:
                if holder.waiting_on:
                    resume = resume_command(self._args, holder.run_id)
                    cancel = command_line(self._args, "runs", "cancel", holder.run_id)
                    self._terminal.note(
                        f"That run waits for {holder.waiting_on[0].message}. If no process has it in hand, "
                        f"resume or cancel it:\n  {resume}\n  {cancel}"
                    )

    async def _tell_of_descendants(self) -> None:
        parents, unfinished = deque([self._run.run_id]), list[RunSummary]()
        for _ in range(_DESCENDANTS_SEARCHED):
            if parents and len(unfinished) < _DESCENDANTS_SHOWN:
                children = await self._engine.workflow.list(parent_run_id=parents.popleft(), limit=1000)
                parents.extend(child.run_id for child in children)
                unfinished += [child for child in children if child.completed_at is None]
        for child in unfinished[:_DESCENDANTS_SHOWN]:
            reasons = " and ".join(reason.message for reason in child.waiting_on or ()) or "another process"
            self._terminal.note(f"Child run {child.run_id} of {child.workflow_name} waits for {reasons}")
        if any(child.workflow_name.startswith("pipeline.") for child in unfinished):
            self._terminal.note(
                f"To carry its children on:\n  {resume_command(self._args, self._run.run_id)}"
            )
