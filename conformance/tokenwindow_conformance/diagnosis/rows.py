"""What a port does to windows. When IDs are distinct, each row gives away where it was cut."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ..differences import common_start
from ..fixtures.case import Case
from ..protocol.messages import Json
from .changes import leaves
from .finding import Finding, finding

TOPICS = {"shift", "length", "order", "start", "step", "end"}
SHIFTS = {(1, 0): "shift/none", (0, 1): "shift/twice", (1, -1): "shift/swapped"}
STARTS_LISTED = 6


@dataclass(frozen=True)
class Span:
    start: int | None  # None if it holds no ID of the text
    length: int


Rows = list[tuple[Span, Span]]  # each input with its target


def is_legible(case: Case) -> bool:
    is_of_rows = case.op in ("windows", "window", "rows", "row", "blocks", "convention")
    return is_of_rows and len(set(case.args["tokens"])) == len(case.args["tokens"])


def findings(case: Case, result: Json) -> list[Finding]:
    if not is_legible(case):
        return []
    args, expected = case.args, case.expected["result"]
    places = {token: place for place, token in enumerate(args["tokens"])}
    if "batch_size" in args:
        return list(_batch_starts(expected, result, places))
    wanted, rows = _rows(expected, places), _rows(result, places)
    if not wanted or rows is None or any(row[0].start is None for row in rows):
        return []
    held = leaves([result.get(key, []) for key in ("inputs", "targets", "input", "target")])
    strangers = set(map(repr, held)) - set(map(repr, leaves([*places, *expected.values()])))
    # One may be padding, unless it could be a large ID that was misread.
    if len(strangers) > (1 if max(places) < 2**16 else 0):
        return []
    found = [*_shift(wanted, rows, args), *_lengths(wanted, rows, len(places))]
    if "index" not in args:
        return [*found, *_starts(wanted, rows, args)]
    if offset := (rows[0][0].start or 0) - (wanted[0][0].start or 0):
        found += [finding("start/off", amount=amount) for amount in _amounts(offset, args)]
    return found


def _rows(result: Json, places: dict[int, int]) -> Rows | None:
    """None unless each row is a slice of the text, perhaps padded."""

    def span(row: list[Any]) -> Span:
        [start] = {places[token] - at for at, token in enumerate(row) if token in places} or [None]
        return Span(start, len(row))

    try:
        columns = [result.get(f"{key}s", [result.get(key)]) for key in ("input", "target")]
        return [(span(inputs), span(targets)) for inputs, targets in zip(*columns, strict=True)]
    except (TypeError, ValueError):
        return None


def _amounts(amount: int, args: Json) -> list[int | str]:
    """The ways in which a number could have come about, the plainest first."""
    stride, length = args["stride"], args["max_length"]
    formulas = {
        "the stride": stride,
        "max_length": length,
        "the stride + 1": stride + 1,
        "the stride - 1": stride - 1,
        "twice the stride": 2 * stride,
        "max_length + 1": length + 1,
        "max_length - 1": length - 1,
        "half of max_length": length // 2,
        "max_length - the stride": length - stride,
        "max_length + the stride": length + stride,
        "max_length x the stride": length * stride,
    }
    return [amount, *(name for name in formulas if formulas[name] == amount)]


def _shift(wanted: Rows, rows: Rows, args: Json) -> Iterator[Finding]:
    right, found = (
        {t.start - i.start for i, t in side if i.start is not None and t.start is not None}
        for side in (wanted, rows)
    )
    # A row of one token cannot tell a wrong shift from a wrong last target.
    if found <= right or len(right) != 1 or args["max_length"] == 1:
        return
    if len(found) > 1:
        yield finding("shift/varies")
    elif name := SHIFTS.get((min(right), min(found))):
        yield finding(name)
    else:
        for amount in _amounts(min(found), args):
            yield finding("shift/by", amount=amount, right=min(right))


def _lengths(wanted: Rows, rows: Rows, token_count: int) -> Iterator[Finding]:
    for at, side in enumerate(("input", "target")):
        right = {row[0].start: row[at].length for row in wanted}
        spans = [(row[at], right.get(row[0].start, wanted[0][at].length)) for row in rows]
        if all(span.length == length for span, length in spans):
            continue
        # A slice that would pass the end of the text is cut there, whatever was asked for.
        whole = [(s, n) for s, n in spans if s.length and (s.start or 0) + s.length < token_count]
        excesses = {span.length - length for span, length in whole or spans}
        if all(s.length == n for s, n in whole) and spans[-1][0].length < spans[-1][1]:
            yield finding("length/last-short", side=side)
        if len(excesses) == 1 and (excess := min(excesses)):
            way = "long" if excess > 0 else "short"
            yield finding("length/off", side=side, amount=abs(excess), way=way)
        if any(excesses) and len(lengths := {span.length for span, _ in spans}) == 1:
            yield finding("length/fixed", side=side, length=min(lengths))
        elif len(excesses) > 1:
            yield finding("length/varies", side=side)


def _starts(wanted_rows: Rows, rows: Rows, args: Json) -> Iterator[Finding]:
    wanted, starts = ([row[0].start or 0 for row in side] for side in (wanted_rows, rows))
    if starts == wanted:
        return
    if len(set(starts)) < len(starts):
        yield finding("order/repeated")
    elif starts != sorted(starts):
        yield finding("order/reversed" if starts == sorted(starts)[::-1] else "order/other")
    starts = sorted(set(starts))
    if starts and starts[0] != wanted[0]:
        yield from (finding("start/first", amount=n) for n in _amounts(starts[0], args))

    steps = {later - earlier for earlier, later in pairwise(starts)}
    if starts[: len(wanted)] != wanted[: len(starts)]:
        if len(steps) > 1:
            yield finding("step/varies")
        elif steps and steps != {args["stride"]}:
            yield from (finding("step/by", amount=n) for n in _amounts(min(steps), args))
    elif len(starts) > len(wanted):
        is_past = starts[-1] + args["max_length"] >= len(args["tokens"])
        yield finding("end/past" if is_past else "end/extra")
    elif 1 != len(starts) < len(wanted):  # any step that is too long also leaves a lone window
        if len(starts) == len(wanted) - 1:
            yield finding("end/last-missing")
        yield from (finding("end/stops", count=len(starts)), finding("end/missing"))


def _batch_starts(expected: Json, result: Json, places: dict[int, int]) -> Iterator[Finding]:
    def starts(batch: list[Any]) -> tuple[int, ...]:
        return tuple(places[row[0]] for row in batch[:STARTS_LISTED])

    try:
        wanted, found = (list(map(starts, side["inputs"])) for side in (expected, result))
    except (LookupError, TypeError):  # not batches of the text
        return
    if (at := common_start(wanted, found)) < min(len(wanted), len(found)):
        if at and wanted[at] == wanted[0] and found[at][:1] < found[at - 1][:1]:
            yield finding("batch/restart", got=found[at][:1], right=wanted[at][:1])
        yield finding("batch/starts", number=at + 1, got=found[at], right=wanted[at])
