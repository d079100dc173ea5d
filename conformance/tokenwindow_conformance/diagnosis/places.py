"""What is wrong with the places in a row: which targets are ignored, and how positions count."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from tokenwindow_reference.rows import IGNORED

from ..protocol.messages import Json
from .changes import depth
from .symptom import Symptom

Pairs = list[tuple[list[int], list[int]]]  # each row as it should be, and as it is
SCORED = "the loss counts targets that it should leave out"
LEFT_OUT = "the loss leaves out targets that it should count"
MISPLACED = "some tokens are given the wrong place in their document"


def symptoms(args: Json, expected: Json, result: Json) -> Iterator[Symptom]:
    if any(expected.get(key) != result.get(key) for key in ("inputs", "input")):
        return  # these are other rows, whose places cannot be compared
    ignored = args.get("ignore_index", IGNORED)
    for key in ("targets", "target"):
        if pairs := _wrong_rows(expected.get(key), result.get(key)):
            yield from _scoring(pairs, ignored)
    if pairs := _wrong_rows(expected.get("positions"), result.get("positions")):
        first, *rest = (list(_counting(*pair)) for pair in pairs)
        shared = [said for said in first if all(said in other for other in rest)]
        yield from (Symptom("positions", f"the positions {said}", MISPLACED) for said in shared)


def _wrong_rows(right: Any, got: Any) -> Pairs | None:
    """None unless the two have one shape, and hold integers."""
    if not (type(right) is type(got) is list and len(right) == len(got)):
        return None
    if depth(right) == 1:
        return [(right, got)] * (right != got) if set(map(type, right + got)) <= {int} else None
    parts = list(map(_wrong_rows, right, got))
    return None if None in parts else [pair for part in parts for pair in part or ()]


def _scoring(pairs: Pairs, ignored: int) -> Iterator[Symptom]:
    cells = (cell for pair in pairs for cell in zip(*pair, strict=True))
    if any(right != got and ignored not in (right, got) for right, got in cells):
        return
    masks = [[[target == ignored for target in row] for row in pair] for pair in pairs]
    for way, inner, outer in (("early", 0, 1), ("late", 1, 0)):
        if all(
            pair[inner][1:] == pair[outer][:-1] and sum(pair[0]) == sum(pair[1]) for pair in masks
        ):
            text = f"the ignored targets stand one place too {way}"
            yield Symptom("scoring", text, f"{SCORED}, and leaves out others")
    for did, more, effect in (("ignores", 1, LEFT_OUT), ("scores", 0, SCORED)):
        if all(all(map(bool.__ge__, pair[more], pair[1 - more])) for pair in masks):
            first, *rest = (list(_surplus(pair[more], pair[1 - more])) for pair in masks)
            for what in (what for what in first if all(what in other for other in rest)):
                yield Symptom("scoring", f"it wrongly {did} {what}", effect)


def _surplus(more: list[bool], fewer: list[bool]) -> Iterator[str]:
    """Where the one mask ignores what the other does not."""
    extra = [at for at, pair in enumerate(zip(more, fewer, strict=True)) if pair == (True, False)]
    lead, trail = (len(list(takewhile(bool, side))) for side in (more, reversed(more)))
    if extra == [len(more) - 1]:
        yield "a row's last target"
    if extra == [0]:
        yield "a row's first target"
    if extra == [lead - 1]:
        yield "the target where the ignored start of a row meets the scored part"
    if extra == [len(more) - trail]:
        yield "the target where the scored part of a row meets its ignored end"
    if extra[-1] < lead:
        yield "targets at the start of a row"
    if extra[0] >= len(more) - trail:
        yield "targets at the end of a row"
    yield "some targets"


def _counting(right: list[int], got: list[int]) -> Iterator[str]:
    wanted, found = (
        {at for at in range(1, len(row)) if row[at] != row[at - 1] + 1} for row in (right, got)
    )
    starts = {got[at] for at in {0, *found}}
    if found == wanted and len(starts) == 1:
        yield f"count from {min(starts):,}, not from 0"
    if got[0]:
        yield "do not count from 0 in each row"
    elif found == wanted and len(again := {got[at] for at in found}) == 1:
        yield f"start again from {min(again):,}, not from 0"
    for way, step in (("late", 1), ("early", -1)):
        if wanted and found == {at + step for at in wanted} - {0, len(right)}:
            yield f"start again one place too {way}"
    if found < wanted:
        if not any(right[min(wanted - found) :]):
            yield "count on at the end of a row, where they should be 0"
        yield "count on where they should start again from 0"
    elif found > wanted:
        yield "start again where they should count on"
