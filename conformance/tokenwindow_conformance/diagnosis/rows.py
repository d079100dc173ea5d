"""What a port does to windows. When IDs are distinct, each row gives away where it was cut."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

from ..fixtures.case import Case
from ..protocol.messages import Json
from ..terminal import counted
from .changes import leaves
from .symptom import Symptom

FACETS = {"shift", "input length", "target length", "order", "start", "step", "end"}
FATAL = "fatal: "
UNSHIFTED = Symptom(
    "shift",
    "each target equals its input: it is not shifted",
    FATAL + "the model learns to copy its input, unless it shifts the labels itself",
    "start the target one token later; but if your model shifts the labels itself, as Hugging "
    "Face's do, change nothing and check with --convention huggingface",
)
SHIFTED_TWICE = Symptom(
    "shift",
    "the labels are shifted twice: once here, and once more by the model",
    FATAL + "the model learns to predict the token after the next",
    "give the model labels that equal its inputs",
)
SWAPPED = Symptom(
    "shift",
    "inputs and targets are swapped",
    FATAL + "the model learns to predict a token that it has already seen",
    "return the input first, and start the target one token later",
)
MISSHAPEN = "inputs and targets do not line up, so the loss fails or compares the wrong tokens"
OTHER_ROWS = "the model sees more or less of the text than the settings ask for"


@dataclass(frozen=True)
class Span:
    start: int | None  # None if it holds no ID of the text
    length: int
    is_slice: bool


def is_legible(case: Case) -> bool:
    is_of_rows = case.op in ("windows", "window", "rows", "row")
    return is_of_rows and len(set(case.args["tokens"])) == len(case.args["tokens"])


def symptoms(case: Case, result: Json) -> list[Symptom]:
    if not is_legible(case):
        return []
    places = {token: place for place, token in enumerate(case.args["tokens"])}
    wanted, rows = _rows(case.expected["result"], places), _rows(result, places)
    if not wanted or rows is None or any(row[0].start is None for row in rows):
        return []
    if not all(span.is_slice for row in rows for span in row):
        return []
    lawful = {*places, *leaves(list(case.expected["result"].values()))}
    held = leaves([result.get(key, []) for key in ("inputs", "targets", "input", "target")])
    if len(set(map(repr, held)) - set(map(repr, lawful))) > (
        max(places) < 2**16
    ):  # one filler, where no ID can be misread
        return []
    sizes = {"the stride": case.args["stride"], "max_length": case.args["max_length"]}
    # A row of one token cannot tell a wrong shift from a wrong last target.
    shifts = [replace(s, proven=sizes["max_length"] > 1) for s in _shift(wanted, rows, sizes)]
    found = [*shifts, *_lengths(wanted, rows, len(places))]
    starts = [[row[0].start or 0 for row in side] for side in (wanted, rows)]
    if "index" not in case.args:
        found += _starts(starts[0], starts[1], sizes)
    elif starts[0] != starts[1]:
        for amount in _amounts(starts[1][0] - starts[0][0], sizes):
            found.append(Symptom("start", f"the window's start is off by {amount}", OTHER_ROWS))
    return found


def _rows(result: Json, places: dict[int, int]) -> list[tuple[Span, Span]] | None:
    def span(row: list[Any]) -> Span:
        starts = {places[token] - at for at, token in enumerate(row) if token in places}
        return Span(min(starts, default=None), len(row), len(starts) < 2)

    try:
        columns = [result.get(f"{key}s", [result.get(key)]) for key in ("input", "target")]
        return [(span(inputs), span(targets)) for inputs, targets in zip(*columns, strict=True)]
    except (TypeError, ValueError):
        return None


def _amounts(amount: int, sizes: dict[str, int]) -> list[str]:
    """The ways in which a number could have come about, the plainest first."""
    stride, length = sizes.values()
    formulas = sizes | {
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
    return [counted(amount, "token"), *(name for name in formulas if formulas[name] == amount)]


def _shift(wanted: list[Any], rows: list[Any], sizes: dict[str, int]) -> Iterator[Symptom]:
    def shifts(side: list[Any]) -> set[int]:
        return {t.start - i.start for i, t in side if None not in (i.start, t.start)}

    right, found = shifts(wanted), shifts(rows)
    if found <= right or len(right) != 1:
        return
    named = {(1, 0): UNSHIFTED, (0, 1): SHIFTED_TWICE, (1, -1): SWAPPED}
    effect = FATAL + "the model is asked for other tokens than the next"
    if len(found) > 1:
        yield Symptom("shift", "the distance from an input to its target varies", effect)
    elif (*right, *found) in named:
        yield named[min(right), min(found)]
    else:
        for amount in _amounts(min(found), sizes):
            text = f"each target starts {amount} after its input, not {min(right)}"
            yield Symptom("shift", text, effect)


def _lengths(wanted: list[Any], rows: list[Any], token_count: int) -> Iterator[Symptom]:
    for side, name in enumerate(("input", "target")):
        right = {row[0].start: row[side].length for row in wanted}
        spans = [(row[side], right.get(row[0].start, wanted[0][side].length)) for row in rows]
        if all(span.length == length for span, length in spans):
            continue
        # A slice that would pass the end of the text is cut there, whatever was asked for.
        whole = [(s, n) for s, n in spans if s.length and (s.start or 0) + s.length < token_count]
        symptom = partial(Symptom, f"{name} length", effect=MISSHAPEN)
        excesses = {span.length - length for span, length in whole or spans}
        if (
            all(span.length == length for span, length in whole)
            and spans[-1][0].length < spans[-1][1]
        ):
            yield symptom(f"the last {name} is short", effect="its batch cannot be stacked")
        if len(excesses) == 1 and (excess := min(excesses)):
            amount = "one" if abs(excess) == 1 else f"{abs(excess):,} tokens"
            yield symptom(f"each {name} is {amount} {'too long' if excess > 0 else 'short'}")
        if any(excesses) and len(lengths := {span.length for span, _ in spans}) == 1:
            yield symptom(
                f"each {name} holds {counted(min(lengths), 'token')}, whatever the length"
            )
        elif len(excesses) > 1:
            yield symptom(f"the length of the {name}s varies from window to window")


def _starts(wanted: list[int], starts: list[int], sizes: dict[str, int]) -> Iterator[Symptom]:
    if starts == wanted:
        return
    if len(set(starts)) < len(starts):
        yield Symptom("order", "some windows occur more than once", "they are trained on twice")
    elif starts != sorted(starts):
        how = "reverse" if starts == sorted(starts)[::-1] else "another"
        yield Symptom(
            "order", f"the windows come in {how} order", "mild: a seed gives other batches"
        )
    starts = sorted(set(starts))
    if starts and starts[0] != wanted[0]:
        for amount in _amounts(starts[0] - wanted[0], sizes):
            text = f"the first window starts {amount} into the text"
            yield Symptom("start", text, "mild: the first tokens are never trained on")

    steps = {later - earlier for earlier, later in pairwise(starts)}
    if starts[: len(wanted)] == wanted[: len(starts)]:
        yield from _ending(len(starts), len(starts) - len(wanted))
    elif len(steps) > 1:
        yield Symptom("step", "the step from one window to the next varies", OTHER_ROWS)
    elif steps and steps != {sizes["the stride"]}:
        yield from _steps(min(steps), sizes, proven=True)
    if len(starts) == 1:  # any step that is long enough would give this lone window too
        for step in range(wanted[-1] + 1, 2 * sum(sizes.values()) + 1)[:50]:
            yield from _steps(step, sizes, proven=False)


def _steps(step: int, sizes: dict[str, int], proven: bool) -> Iterator[Symptom]:
    for amount in _amounts(step, sizes):
        yield Symptom(
            "step", f"the windows move on by {amount}, not by the stride", OTHER_ROWS, "", proven
        )


def _ending(count: int, excess: int) -> Iterator[Symptom]:
    if excess > 0:
        effect = "the extra rows lack a true next token, so they are short, padded or wrong"
        if excess == 1:
            yield Symptom("end", "there is one window too many, at the end", effect)
        yield Symptom(
            "end", "the windows go on past the last start that has a whole target", effect
        )
    elif excess < 0:
        lost = "the last window is" if excess == -1 else f"the last {-excess:,} windows are"
        mild = "mild: a few tokens at the end are never trained on"
        effect = "the end of the text is never trained on"
        yield Symptom("end", f"{lost} missing", mild if excess == -1 else effect)
        yield Symptom("end", f"it stops after {counted(count, 'window')}", effect)
        yield Symptom("end", "windows are missing at the end", effect)
