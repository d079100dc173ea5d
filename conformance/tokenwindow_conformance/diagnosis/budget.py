"""Choosing what to replay. Budgets count work, not seconds, so one run has one diagnosis."""

from collections.abc import Iterable
from contextlib import suppress

import tokenwindow_reference as reference

from ..check.outcome import Outcome
from ..ports.python_calls import answer
from ..protocol.messages import Json

COUNTED_ARGS = ("count", "epoch", "epochs", "steps", "size", "world_size")
STEP_COST = 20  # one item of a shuffle takes about as long as this many bytes of a case


def cost(outcome: Outcome) -> int:
    return outcome.case.size + _steps(outcome.case.op, outcome.case.args)


def work(op: str, args: Json) -> int:
    """The cost of a request whose answer is not known yet."""
    listed = 0
    if {"tokens", "max_length", "stride"} <= args.keys() and "index" not in args:
        starts = max(0, len(args["tokens"]) - args["max_length"]) // (args["stride"] or 1) + 1
        listed = starts * min(args["max_length"], len(args["tokens"]))
    sent = sum(len(value) for value in args.values() if isinstance(value, str | list))
    sent += sum(len(file) for file in args.get("files", ()))
    return sent + listed + _steps(op, args)


def _steps(op: str, args: Json) -> int:
    """A short request can ask for much work. Random starts are drawn without going through all."""
    steps = [args.get(name) for name in COUNTED_ARGS if (op, name) != ("random_starts", "count")]
    return STEP_COST * sum(abs(number) for number in steps if type(number) is int)


def valid_answer(op: str, args: Json) -> Json | None:
    """The reference's result for a request of our own making, if that is a valid one."""
    with suppress(ValueError, TypeError, LookupError):  # it has a shape that no case has
        if "result" in (expected := answer(reference, op, args)):
            return expected
    return None


def replayable(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Those that were answered, and whose vocabulary is here. The cheapest come first."""
    here = [None, *reference.available_encodings()]
    return sorted((o for o in outcomes if o.got and o.case.encoding in here), key=cost)


def varied(outcomes: list[Outcome], budget: int) -> list[Outcome]:
    """The first case of each reason for existing, then the second of each, while they fit."""
    seen: dict[str, int] = {}
    turns = {}
    for outcome in outcomes:
        turns[outcome] = seen[outcome.case.why] = seen.get(outcome.case.why, -1) + 1
    chosen = []
    for outcome in sorted(outcomes, key=turns.__getitem__):
        if cost(outcome) <= budget / 2:
            budget -= cost(outcome)
            chosen.append(outcome)
    return sorted(chosen, key=cost)
