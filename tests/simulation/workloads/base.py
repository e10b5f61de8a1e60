"""The interface of a workload. A workload takes all its randomness from the seed's `random.Random`."""

from typing import NamedTuple, Protocol

from tests.simulation.effects import FATAL, RETRIED

# Clients answer each wait that has no timeout exactly once, so that a lost wake-up leaves its run stuck. A
# wait with a timeout must not consume that signal, so it uses a different name.
UNTIMED_SIGNAL = "approval"
TIMED_SIGNAL = "reply"


class Result(NamedTuple):
    status: str
    output: object
    steps: dict[str, str]
    """The status of each step, by key."""


class Workload(Protocol):
    def code(self, perform, *, complete):
        """Return the `Engine` arguments that give a node all of the code, or only part if not `complete`.

        Every step with an effect must return `await perform(ctx, script, given)`. The script has an `Act` for
        each attempt, and `given` maps the keys of earlier steps to the outputs that this step received.
        """

    async def install(self, engine):
        """Store whatever runs need, before the first fault."""

    def new_start(self):
        """Return an `async (engine, **options)` function that starts a run, with the same input on every
        call.
        """

    def new_retry(self, run, rng):
        """Return the arguments with which to retry this `RunRecord`."""

    def needs_all_code(self, run):
        """Whether a node with only part of the code must leave this `RunRecord` to others."""

    def expected(self, run, history):
        """Return the expected `Result` of a `RunRecord` that ended without a cancellation or a limit.

        Read from the run's log only what depends on timing: effect numbers, child ids, which signal a wait
        received, which items a failed map had begun, whether a step was `given_up`, whether its child was too
        late, and what a retry reused. The checkers verify those separately.
        """


def succeeds(script):
    last = next((act for act in script if act not in RETRIED), None)
    return last is not None and last not in FATAL


def given_up(step):
    """Whether the engine failed this step because its process died too many times."""
    return (step.error or "").startswith("its process died")
