"""Each argument at its boundaries, each refusal alone, and refusals in pairs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, cycle, islice, permutations
from typing import Any

from ...protocol.arguments.argument import Dice, Together
from ...protocol.messages import Json
from ..draft import Cases
from .questions import SMALL, Answered, Questions

FIRST = ("invalid_argument", "too_large")  # X4 puts no order on the other codes
WHY = "Refused, never coerced."
TRIES = 30


def change(name: str, value: Any, args: Json) -> Json:
    """The arguments that one of an argument's boundaries or invalid values replaces."""
    if isinstance(value, Together):
        return value
    return {name: value(args) if callable(value) else value}


def boundaries(questions: Questions) -> Cases:
    if not questions.plainest:
        return
    dice, arguments = questions.dice("boundaries"), questions.operation.arguments
    plain = questions.plainest[0]
    for name, argument in arguments.items():
        for value in argument.boundaries:
            why, bases = f"A boundary of {name}.", _plainest_first(questions, dice)
            simple = _where_it_matters(questions, [questions.plainest, *bases], {name: value})
            mixed = _where_it_matters(questions, bases[::-1], {name: value})
            args = plain | change(name, value, plain)
            if not simple and questions.operation.cost(args) <= SMALL:
                simple = questions.answered(args)
            for answered in filter(None, (simple, None if mixed == simple else mixed)):
                yield questions.case("edge", why, answered)
    # A sum or a product overflows only when both of its terms are large.
    for pair in combinations([name for name in arguments if arguments[name].boundaries], 2):
        values = {name: dice.pick(arguments[name].boundaries) for name in pair}
        if both := _where_it_matters(questions, _plainest_first(questions, dice)[::-1], values):
            yield questions.case("edge", f"Boundaries of {' and '.join(pair)}.", both)


def _plainest_first(questions: Questions, dice: Dice) -> list[Answered]:
    """A sample of the valid requests that have something to work on."""
    telling = [row for row in questions.combinations if questions.is_telling(row[0])]
    rows = [dice.pick(telling or questions.combinations) for _ in range(TRIES)]
    return [answered for _, answered in sorted(rows, key=lambda r: -questions.plainness(r[0]))]


def _where_it_matters(questions: Questions, bases: list[Answered], values: Json) -> Answered | None:
    """The first of these requests that stays valid with the values, and gets another answer."""
    for base, expected in bases:
        args = dict(base)
        for name, value in values.items():
            args |= change(name, value, base)
        if (answered := questions.if_valid(args)) and answered[1] != expected:
            return answered
    return None


@dataclass
class Refusal:
    """One kind of wrong value of one argument."""

    name: str
    kind: str
    wrong: Any
    base: Json  # the plainest valid request in which it is wrong
    code: str

    def within(self, args: Json) -> Json:
        return args | change(self.name, self.wrong, args)


def cases(questions: Questions) -> Cases:
    if not questions.plainest:
        return
    dice, groups = questions.dice("refusals"), defaultdict(list)
    for refusal in _refusals(questions):
        groups[refusal.name, refusal.code].append(refusal)

    yield questions.case("between-errors", "The refusals spoil this.", questions.plainest)
    for (name, code), group in groups.items():
        rule, asked = questions.operation.arguments[name].rule, set()
        for refusal, base in _in_each_setting(questions, dice, group):
            path = "" if refusal.kind in asked else f"{name}/{refusal.kind}"
            if questions.answer(args := refusal.within(base)) != {"error": code}:
                if not path:
                    continue
                args = refusal.within(refusal.base)
            asked.add(refusal.kind)
            yield questions.case("invalid", WHY, (args, {"error": code}), path, rule)
        yield questions.case("between-errors", "A refusal leaves no trace.", questions.plainest)
    for winners, losers in permutations(groups.values(), 2):
        yield from _pairs(questions, dice, winners, losers)


def _refusals(questions: Questions) -> Iterator[Refusal]:
    assert questions.plainest
    rows = sorted(questions.combinations[:60], key=lambda row: -questions.plainness(row[0]))
    bases = [questions.plainest[0], *(args for _, (args, _) in rows)]
    for name, argument in questions.operation.arguments.items():
        for kind, wrong in argument.invalid.items():
            for base in bases:
                if code := questions.answer(base | change(name, wrong, base)).get("error"):
                    yield Refusal(name, kind, wrong, base, code)
                    break


def _in_each_setting(
    questions: Questions, dice: Dice, group: list[Refusal]
) -> Iterator[tuple[Refusal, Json]]:
    """Each refusal, with a valid request to spoil.

    A port may check only what it uses, so they take turns among requests that hold every class of
    every setting. It may check only what is new to it, so the first comes twice.
    """
    first, *others = group
    # A record that must agree with the other arguments has a check of its own for each kind.
    is_record = questions.operation.arguments[first.name].type == "object"
    related = [refusal for refusal in others if is_record and callable(refusal.wrong)]
    yield from ((refusal, refusal.base) for refusal in (*related, first, first))
    bases = questions.with_every_class(dice)
    yield from islice(zip(cycle([*others, first]), cycle(bases)), max(len(others), len(bases)))


def _pairs(
    questions: Questions, dice: Dice, winners: list[Refusal], losers: list[Refusal]
) -> Cases:
    code, loser = winners[0].code, losers[0]
    # Whether a file is read before the arguments of a later stage is the port's own choice.
    if code not in FIRST or loser.code in (code, FIRST[0], "invalid_utf8"):
        return
    if winners[0].name == loser.name:  # both are in one list, where the loser stands first
        tries = [(winner, loser) for winner in winners if callable(winner.wrong)]
    else:
        tries = [(winner, dice.pick(losers)) for winner in winners[::-3]]
    for winner, loser in tries:
        for base in (dice.pick(questions.combinations)[1][0], winner.base, loser.base):
            both = winner.within(one := loser.within(base))
            if [questions.answer(args).get("error") for args in (one, both)] == [loser.code, code]:
                why = f"{code} comes first."
                yield questions.case("two-errors", why, (both, {"error": code}), rule="X4")
                break
