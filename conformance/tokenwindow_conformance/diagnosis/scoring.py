"""What is wrong with the places in a row: which targets are scored, and how positions count."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from tokenwindow_reference.extras.rows import IGNORED

from ..protocol.messages import Json
from .changes import depth, in_all
from .finding import Finding, finding

Pairs = list[tuple[list[int], list[int]]]  # each row as it should be, and as it is


def findings(args: Json, expected: Json, result: Json) -> Iterator[Finding]:
    if any(expected.get(key) != result.get(key) for key in ("inputs", "input")):
        return  # these are other rows, whose places cannot be compared
    for key in ("targets", "target"):
        if pairs := _wrong_rows(expected.get(key), result.get(key)):
            yield from _scoring(pairs, args.get("ignore_index", IGNORED))
    if pairs := _wrong_rows(expected.get("positions"), result.get("positions")):
        yield from in_all([list(_counting(*pair)) for pair in pairs])


def _wrong_rows(right: Any, got: Any) -> Pairs | None:
    """None unless the two have one shape, and hold integers."""
    if not (type(right) is type(got) is list and len(right) == len(got)):
        return None
    if depth(right) > 1:
        parts = list(map(_wrong_rows, right, got))
        return None if None in parts else [pair for part in parts for pair in part or ()]
    if not set(map(type, right + got)) <= {int}:
        return None
    return [] if right == got else [(right, got)]


def _scoring(pairs: Pairs, ignored: int) -> Iterator[Finding]:
    cells = (cell for pair in pairs for cell in zip(*pair, strict=True))
    if any(right != got and ignored not in (right, got) for right, got in cells):
        return
    masks = [tuple([target == ignored for target in row] for row in pair) for pair in pairs]
    swapped = [(got, right) for right, got in masks]
    for way, name, sides in (("early", "scored", masks), ("late", "ignored", swapped)):
        if all(one[1:] == other[:-1] and sum(one) == sum(other) for one, other in sides):
            yield finding("scoring/moved", way=way)
        if all(all(map(bool.__ge__, more, fewer)) for more, fewer in sides):
            for which in in_all([list(_surplus(*pair)) for pair in sides]):
                yield finding(f"scoring/{name}", which=which)


def _surplus(more: list[bool], fewer: list[bool]) -> Iterator[str]:
    """Where the one mask ignores what the other does not."""
    extra = [at for at, pair in enumerate(zip(more, fewer, strict=True)) if pair == (True, False)]
    lead, trail = (len(list(takewhile(bool, side))) for side in (more, reversed(more)))
    places = {
        "a row's last target": extra == [len(more) - 1],
        "a row's first target": extra == [0],
        "the target where the ignored start of a row meets the scored part": extra == [lead - 1],
        "the target where the scored part of a row meets its end": extra == [len(more) - trail],
        "targets at the start of a row": extra[-1] < lead,
        "targets at the end of a row": extra[0] >= len(more) - trail,
        "some targets": True,
    }
    return (place for place, fits in places.items() if fits)


def _counting(right: list[int], got: list[int]) -> Iterator[Finding]:
    wanted, found = (
        {at for at in range(1, len(row)) if row[at] != row[at - 1] + 1} for row in (right, got)
    )
    if found == wanted and not right[0] and len({got[at] for at in {0, *found}}) == 1 and got[0]:
        yield finding("positions/from", first=got[0])
    for way, step in (("late", 1), ("early", -1)):
        if wanted and found == {at + step for at in wanted} - {0, len(right)}:
            yield finding("positions/moved", way=way)
    if found < wanted or found > wanted:
        yield finding("positions/count-on" if found < wanted else "positions/restart")
