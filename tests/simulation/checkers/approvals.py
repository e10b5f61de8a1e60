"""An approval accepts one answer. An acknowledged answer takes effect, and nothing else decides the step."""

from stepwell.kernel import events as e


def check(history):
    for ack in history.acks:
        inbox = history.runs[ack.run_id].inbox if ack.kind == "decided" else None
        if inbox is not None and not any(
            each.commit <= ack.commit and getattr(each.message, "data", None) == ack.value for each in inbox
        ):
            yield f"the answer {ack.value} to {ack.run_id} was acknowledged but not committed"
    for run in history.runs.values():
        answers = [each.message for each in run.inbox if isinstance(each.message, e.ApprovalDecided)]
        for key in dict.fromkeys(logged.event.key for logged in run.logged(e.ApprovalRequested)):
            yield from _gate(run, key, [answer for answer in answers if answer.key == key])


def _gate(run, key, answers):
    name, step = f"{run.run_id}/{key}", run.state.steps[key]
    if len(answers) > 1:
        yield f"{name} took {len(answers)} answers"
    elif not answers:
        if step.status == "completed" or "rejected" in (step.error or ""):
            yield f"{name} was decided with no answer"
    elif run.ended and not (
        run.hit_limit and "maxEvents" in run.state.error
    ):  # The event limit cannot be foreseen when an answer is accepted.
        (answer,) = answers
        said = (step.output or {}).get("data") if answer.approved else step.error
        if said != (answer.data if answer.approved else f'rejected by {answer.by}: "{answer.data}"'):
            yield f"the answer {answer.data} to {name} was taken and did not count: it is {step.status}"
