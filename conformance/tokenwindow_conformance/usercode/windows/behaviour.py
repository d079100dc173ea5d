"""What a few more probes tell about the code: its stride, and whatever would puzzle its author."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from ..calls.shapes import Rows
from ..harness.failures import FAILURES, time_limit
from ..harness.stand_ins import END_OF_TEXT
from ..harness.unclear import NO_LENGTH, Unclear, unknown_parameters
from .cutter import Ask, Cutter, TooMany
from .probing import PROBE, SECONDS, likeness, stream

_STRIDES = {1: "1", "length": "the length", "length+1": "the length plus one"}


@dataclass
class Behaviour:
    stride: int | str | None = None  # a fixed one, as in a greeting, or "half"
    is_random: bool = False
    is_shuffled: bool = False
    is_endless: bool = False
    notes: list[str] = field(default_factory=list)


def study(cutter: Cutter, has_prefix: bool) -> Behaviour:
    behaviour, arguments = Behaviour(), cutter.arguments
    if not cutter.layout:
        return Behaviour(stride=None if arguments.has("stride", "overlap") else 1)
    wide = replace(cutter.probe, batch_size=4)
    first, again = _try(cutter, wide, 200), _try(cutter, wide, 200)
    behaviour.is_endless = _is_endless(cutter)
    if first[0] and len(again[0]) > len(first[0]) and again[0][: len(first[0])] == first[0]:
        behaviour.notes.append("each new object also holds the rows of those made before it")
        return behaviour
    if first != again:
        is_whole = len(first[0]) > wide.batch_size and not behaviour.is_endless
        behaviour.is_shuffled = is_whole and sorted(map(str, first[0])) == sorted(
            map(str, again[0])
        )
        behaviour.is_random = not behaviour.is_shuffled
    short = _try(cutter, replace(cutter.probe, max_length=4), 200)
    guessed = [
        p for call in cutter.calls() for p in call.guessed if call.meanings[p.name] == "length"
    ]
    if guessed and [len(rows[0][0]) for rows in (first, short) if rows[0]] not in ([7, 4], [6, 3]):
        raise unknown_parameters(guessed)
    if not arguments.has("length", "length+1"):
        raise Unclear("its length cannot be set", NO_LENGTH)
    if not has_prefix and not cutter.form.is_renumbered:
        _find_separator(cutter, behaviour)
    if not arguments.has("stride", "overlap"):
        gaps = (
            (1, 1) if behaviour.is_random else (_gap(_try(cutter, cutter.probe, 200)), _gap(short))
        )
        behaviour.stride = _stride(*gaps)
        said = {**_STRIDES, "half": "half the length"}.get(behaviour.stride, behaviour.stride)
        behaviour.notes.append(f"it takes no stride, and is held to a stride of {said}")
        if behaviour.stride == "length" and gaps[0] != PROBE.max_length:
            behaviour.notes.append(
                f"at a length of 7 its windows start {gaps[0]} tokens apart, not 7"
            )
    if behaviour.is_shuffled:
        behaviour.notes.append("it shuffles its rows, so their order is not checked")
    _refuse_a_split(cutter, draws=30 if behaviour.is_random else 1)
    behaviour.notes += _remarks(cutter, first)
    return behaviour


def _try(cutter: Cutter, ask: Ask, enough: int) -> Rows:
    """The rows before any exception, which is for the cases to report."""
    inputs: list[Any] = []
    targets: list[Any] = []
    with suppress(*FAILURES), time_limit(SECONDS):
        for number, batch in enumerate(cutter.batches(ask, enough)):
            inputs, targets = inputs + batch[0], targets + batch[1]
            if max(number, len(inputs)) >= enough:
                break
    return inputs, targets


def _is_endless(cutter: Cutter) -> bool:
    try:
        with time_limit(SECONDS):
            cutter.rows(cutter.probe)
    except FAILURES as error:
        return isinstance(error, TooMany)
    return False


def _starts(rows: Rows, tokens: list[int]) -> list[int]:
    places = {pair: place for place, pair in enumerate(pairwise(tokens))}
    with suppress(TypeError):
        return sorted({places[pair] for row in rows[0] if (pair := tuple(row[:2])) in places})
    return []


def _gap(rows: Rows) -> int:
    found = Counter(b - a for a, b in pairwise(_starts(rows, PROBE.tokens)))
    return found.most_common(1)[0][0] if found else 0


def _stride(at_seven: int, at_four: int) -> int | str:
    """From the gaps between starts at those two lengths."""
    if at_seven == at_four or at_seven <= 1:
        return at_seven or 1
    return {(8, 5): "length+1", (8, 0): "length+1", (3, 2): "half"}.get(
        (at_seven, at_four), "length"
    )


def _find_separator(cutter: Cutter, behaviour: Behaviour) -> None:
    inputs, targets = _try(cutter, replace(cutter.probe, stride=1), 200)
    if not inputs or not targets:
        return
    if inputs[0][:2] == [END_OF_TEXT, PROBE.tokens[0]]:
        cutter.separator = "before"
    elif targets[-1][-2:] == [cutter.probe.tokens[-1], END_OF_TEXT]:
        cutter.separator = "after"
    probe = replace(cutter.probe, stride=1)
    if any(END_OF_TEXT in row for column in _try(cutter, probe, 200) for row in column):
        cutter.separator = None  # the number is written into the code, so it is not ours to choose
    if cutter.separator:
        behaviour.notes.append(
            f"it puts an end of text {cutter.separator} the text, as one more token"
        )


def _refuse_a_split(cutter: Cutter, draws: int) -> None:
    """Code that keeps a share for training would seem to lose windows, through no fault."""
    shares = []
    for count in (200, 400):
        tokens = stream(count)
        ask, last = Ask(tokens, 2, batch_size=64 if draws > 1 else 1), 0
        for _ in range(draws):
            last = max([last, *_starts(_try(cutter, ask, 64 if draws > 1 else 500), tokens)])
            if last > 0.97 * count:
                return
        shares.append((last + 3) / count)
    if 0.55 < shares[1] < 0.97 and abs(shares[0] - shares[1]) < 0.02:
        raise Unclear(
            f"it cuts only the first {shares[1]:.0%} of the tokens, as for a training split; "
            "name the class or function that cuts each part, or set the share with --arg"
        )


def _remarks(cutter: Cutter, rows: Rows) -> list[str]:
    assert cutter.layout
    inputs, targets = (next(iter(column), list[object]()) for column in rows)
    remarks = []
    if cutter.form.is_renumbered:
        remarks.append("it numbers the text for itself, and its numbers were turned back into IDs")
    if len(cutter.layout.keys) < 2 and cutter.layout.shifts_run:
        remarks.append("it gives no targets, so each row was split as row[:-1] and row[1:]")
    if len(inputs) == PROBE.max_length - 1 == len(targets) and likeness(rows) > 0.9:
        name = next((n for n, m in cutter.arguments.understood.items() if m == "length"), "NAME")
        option = f"--arg {name.split()[-1].split('.')[-1]}=length+1"
        remarks.append(f"if its length is meant to count the last target too, add {option}")
    if len(inputs) > 1 == len(targets):
        remarks.append("it gives one target for a whole window, where a GPT has one for each token")
    return remarks
