"""Each argument at its boundaries, each refusal alone, and refusals in pairs."""

from itertools import combinations
from typing import Any

from ...protocol.arguments.argument import Together
from ...protocol.messages import Json
from ..draft import Cases
from .questions import SMALL, Questions

FIRST = ("invalid_argument", "too_large")  # X4 puts no order on the other codes
WHY = "A wrong argument is refused, never coerced."


def change(name: str, wrong: Any, args: Json) -> Json:
    """The arguments that one of an argument's invalid values replaces."""
    if isinstance(wrong, Together):
        return wrong
    return {name: wrong(args) if callable(wrong) else wrong}


def cases(questions: Questions) -> Cases:
    if not questions.plainest:
        return
    plain, dice = questions.plainest[0], questions.dice("refusals")
    valid = [args for _, (args, _) in questions.combinations]
    emptiest = min(valid, key=questions.operation.cost)
    yield questions.case("before-errors", "The refusals spoil this one.", questions.plainest)
    by_code: dict[tuple[str, str], tuple[str, Json]] = {}
    for name, argument in questions.operation.arguments.items():
        for value in argument.boundaries:
            for args in (plain | {name: value}, dice.pick(valid) | {name: value}):
                if questions.operation.cost(args) <= SMALL:
                    answered = args, questions.answer(args)
                    yield questions.case("edge", f"A boundary of {name}.", answered)
        if not argument.invalid:
            continue

        # A port may check only what it uses, or only what it has not seen before.
        kinds = list(argument.invalid)
        tries = [(kind, "", plain) for kind in kinds] + [(kinds[0], "again", plain)]
        tries += [(kinds[0], "little", emptiest)]
        tries += [(dice.pick(kinds), "mixed", dice.pick(valid))]
        for kind, setting, base in tries:
            changed = change(name, argument.invalid[kind], base)
            if "error" in (expected := questions.answer(base | changed)):
                path = "/".join(filter(None, [name, kind, setting]))
                yield questions.case(
                    "invalid", WHY, (base | changed, expected), path, argument.rule
                )
                if not setting:
                    by_code.setdefault((name, expected["error"]), (f"{name}/{kind}", changed))
        yield questions.case("after-errors", "A refusal leaves nothing behind.", questions.plainest)
    yield from _pairs(questions, plain, by_code)


def _pairs(questions: Questions, plain: Json, by_code: dict[tuple[str, str], Any]) -> Cases:
    for one, other in combinations(by_code, 2):
        codes = {one[1], other[1]}
        (path, changed), (other_path, other_changed) = by_code[one], by_code[other]
        # Whether a file is read before the arguments of a later stage is the port's own choice.
        if len(codes) < 2 or changed.keys() & other_changed.keys() or "invalid_utf8" in codes:
            continue
        args = plain | changed | other_changed
        expected = questions.answer(args)
        if expected.get("error") == next((code for code in FIRST if code in codes), ""):
            why = "Of two errors, invalid_argument comes first, and then too_large."
            yield questions.case("invalid", why, (args, expected), f"{path}+{other_path}", "X4")
