"""A loyalty scheme, with a dictionary for its ledger. `credit` is deliberately unsafe to repeat."""

from stepwell import Plugin, StepContext

points = Plugin("points")
ledgers: dict[str, dict[str, int]] = {}


@points.function
def open_account(customer: str) -> None:
    ledgers[customer] = {}


@points.function
def credit(customer: str, amount: int) -> int:
    """Each call adds an entry, so a crash before its result is recorded credits the customer twice."""
    ledger = ledgers[customer]
    ledger[f"entry {len(ledger)}"] = amount
    return sum(ledger.values())


@points.function
def credit_once(customer: str, amount: int, ctx: StepContext) -> int:
    """The fix: a repeat writes the same entry again."""
    ledger = ledgers[customer]
    ledger[ctx.idempotency_key] = amount
    return sum(ledger.values())
