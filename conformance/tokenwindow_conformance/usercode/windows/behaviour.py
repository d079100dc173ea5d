"""What a few more probes tell about the code: its stride, and whatever would puzzle its author."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from ..calls.shapes import Rows
from ..harness.failures import FAILURES, time_limit
from ..harness.stand_ins import END_OF_TEXT
from ..harness.unclear import NO_LENGTH, NoConvention, Unclear, unknown_parameters
from .cutter import Ask, Cutter, TooMany
from .parts import validation_rows
from .probing import LONG_PROBE, PROBE, SECONDS, likeness, stream

_STRIDES = {1: "1", "length": "the length", "length+1": "the length plus one"}
INT32_MAX = 2**31 - 1


@dataclass
class Behaviour:
    stride: int | str | None = None  # a fixed one, as in a greeting, or "half"
    is_random: bool = False
    is_shuffled: bool = False
    is_endless: bool = False
    separators: dict[int, int] = field(default_factory=dict)  # the IDs that it adds, at 0 or -1
    has_validation: bool = False
    is_split: bool = False  # it trains on a share, so its windows are not those of any case
    is_int32: bool = False
    notes: list[str] = field(default_factory=list)


def study(cutter: Cutter, has_prefix: bool) -> Behaviour:
    behaviour, arguments, probe = Behaviour(), cutter.arguments, cutter.probe
    if not cutter.layout:
        return Behaviour(stride=None if arguments.has("stride", "overlap") else 1)
    wide = replace(probe, batch_size=4)
    first, again = try_rows(cutter, wide), try_rows(cutter, wide)
    behaviour.is_endless = _is_endless(cutter)
    if first[0] and len(again[0]) > len(first[0]) and again[0][: len(first[0])] == first[0]:
        behaviour.notes.append("each new object also holds the rows of those made before it")
        return behaviour
    if first != again:
        is_whole = len(first[0]) > wide.batch_size and not behaviour.is_endless
        is_same = sorted(map(str, first[0])) == sorted(map(str, again[0]))
        behaviour.is_shuffled = is_whole and is_same
        behaviour.is_random = not behaviour.is_shuffled
    short = try_rows(cutter, replace(probe, max_length=4))
    guessed = [
        p for call in cutter.calls() for p in call.guessed if call.meanings[p.name] == "length"
    ]
    if guessed and [len(rows[0][0]) for rows in (first, short) if rows[0]] not in ([7, 4], [6, 3]):
        raise unknown_parameters(guessed)
    if not arguments.has("length", "length+1"):
        raise Unclear("its length cannot be set", NO_LENGTH)
    if not cutter.form.is_renumbered:
        _refuse_a_packer(cutter)
        behaviour.separators = {} if has_prefix else _separators(cutter)
        behaviour.is_int32 = _holds(cutter, INT32_MAX) and not _holds(cutter, INT32_MAX + 1)
    _find_a_split(cutter, behaviour)
    if not arguments.has("stride", "overlap") and not behaviour.is_split:
        gaps = [gap(rows, probe.tokens) for rows in (try_rows(cutter, probe), short)]
        behaviour.stride = 1 if behaviour.is_random else _stride(*gaps)
        said = {**_STRIDES, "half": "half the length"}.get(behaviour.stride, behaviour.stride)
        behaviour.notes.append(f"it takes no stride, and is held to a stride of {said}")
        if behaviour.stride == "length" and gaps[0] != PROBE.max_length:
            behaviour.notes.append(f"at a length of 7 its windows start {gaps[0]} apart, not 7")
    behaviour.notes += _remarks(cutter, behaviour, first)
    return behaviour


def try_rows(cutter: Cutter, ask: Ask, enough: int = 500) -> Rows:
    """The rows before any exception, which is for the cases to report."""
    inputs: list[Any] = []
    targets: list[Any] = []
    with suppress(*FAILURES), time_limit(SECONDS):
        for number, batch in enumerate(cutter.batches(ask, enough)):
            inputs += batch[0]
            targets += batch[1]
            if max(number, len(inputs)) >= enough:
                break
    return inputs, targets


def gap(rows: Rows, tokens: list[int]) -> int:
    """The usual distance between the starts of two rows."""
    found = Counter(b - a for a, b in pairwise(sorted(_starts(rows, tokens))))
    return found.most_common(1)[0][0] if found else 0


def _is_endless(cutter: Cutter) -> bool:
    try:
        with time_limit(SECONDS):
            cutter.rows(cutter.probe)
    except FAILURES as error:
        return isinstance(error, TooMany)
    return False


def _starts(rows: Rows, tokens: list[int]) -> set[int]:
    places = {pair: place for place, pair in enumerate(pairwise(tokens))}
    with suppress(TypeError):
        return {places[pair] for row in rows[0] if (pair := tuple(row[:2])) in places}
    return set()


def _stride(at_seven: int, at_four: int) -> int | str:
    """From the gaps between starts at those two lengths."""
    if at_seven == at_four or at_seven <= 1:
        return at_seven or 1
    return {(8, 5): "length+1", (8, 0): "length+1", (3, 2): "half"}.get(
        (at_seven, at_four), "length"
    )


def _holds(cutter: Cutter, large_id: int) -> bool:
    ask = replace(
        cutter.probe, tokens=[large_id + n % 2 - 1 for n in range(len(cutter.probe.tokens))]
    )
    return any(large_id in row for row in try_rows(cutter, ask, 2)[0])


def _separators(cutter: Cutter) -> dict[int, int]:
    """In code that takes one stream, only an end of text counts. Another ID would be filling."""
    found: dict[int, int] = {}
    for count in (63, 62, 61):  # in one of these, the stream ends where a row does
        tokens = PROBE.tokens[:count]
        inputs, targets = try_rows(cutter, Ask(tokens, 7))
        for row in inputs:
            if row[1:3] == tokens[:2]:
                found[0] = row[0]
        for row in targets:
            if row[-3:-1] == tokens[-2:] and row[-1] not in (-100, *tokens):
                found[-1] = row[-1]
    takes_documents = cutter.form.role == "documents"
    return {at: n for at, n in found.items() if n == END_OF_TEXT or takes_documents}


def _refuse_a_packer(cutter: Cutter) -> None:
    """Code that cuts a stream gives short documents back in their order, in full rows."""
    if cutter.form.role != "documents":
        return
    ids = iter(range(1000, 2000))
    documents = [[next(ids) for _ in range(size)] for size in (3, 9, 2, 11, 5, 10, 4, 8, 3, 12, 2)]
    rows = try_rows(cutter, Ask(PROBE.tokens, 15, 15, documents=documents), 12)[0]
    odd = 0
    for row in rows:
        own = [n for n in row if type(n) is int and 1000 <= n < 2000]
        is_padded = len(row) > 2 and not set(row[-3:]) & set(own)
        odd += len(row) < 14 or is_padded or any(b - a != 1 for a, b in pairwise(own))
    # A last row may be padded, and shuffled documents still fill their rows.
    if odd > 1 and any(len(row) < 14 or len(set(row[-3:])) == 1 for row in rows[:-1]):
        raise NoConvention("it packs or pads whole documents, which no convention does")


def _find_a_split(cutter: Cutter, behaviour: Behaviour) -> None:
    """Code that keeps a share for training would seem to lose windows, through no fault."""
    shares, is_sampled = [], behaviour.is_random and not cutter.parts[1:]
    for count in (200, 400):
        ask = Ask(stream(count), 2, batch_size=64 if is_sampled else 1)
        starts: set[int] = set()
        for _ in range(30 if is_sampled else 1):
            rows = try_rows(
                cutter, replace(ask, seed=None if is_sampled else 0), 64 if is_sampled else 500
            )
            starts |= _starts(rows, ask.tokens)
            if max(starts, default=0) > 0.97 * count:
                break
        shares.append((max(starts, default=0) + 3) / count)
    held = _starts(validation_rows(cutter, replace(ask, seed=0), 500), ask.tokens)
    is_share = 0.3 < shares[1] < 0.97 and abs(shares[0] - shares[1]) < 0.02
    # Code that has a source for each part was given the same tokens for both.
    is_everything = held and max(held) - min(held) > 0.8 * count and (is_sampled or held >= starts)
    behaviour.has_validation = bool(held) and (is_share or not is_everything)
    has_holes = len(starts) < 0.97 * (count - 3) / max(1, gap(rows, ask.tokens))
    behaviour.is_split = behaviour.has_validation and (is_share or (has_holes and not is_sampled))
    if is_share and shares[1] > 0.55 and not behaviour.has_validation:
        raise Unclear(
            f"it cuts only the first {shares[1]:.0%} of the tokens, as for a training split; "
            "name the class or function that cuts each part, or set the share with --arg"
        )
    if cutter.probe is LONG_PROBE and not behaviour.is_split:
        raise Unclear(f"it gave no rows for {len(PROBE.tokens)} tokens and a length of 7")


def _remarks(cutter: Cutter, behaviour: Behaviour, rows: Rows) -> list[str]:
    assert cutter.layout
    inputs, targets = (next(iter(column), list[object]()) for column in rows)
    remarks = [
        f"it puts a separator {'after' if at else 'before'} the text, as one more token"
        for at in behaviour.separators
    ]
    if behaviour.is_shuffled:
        remarks.append("it shuffles its rows, so their order is not checked")
    if behaviour.is_int32:
        remarks.append("it holds IDs as int32, which is enough for any real vocabulary")
    if cutter.form.is_renumbered:
        remarks.append("it numbers the text for itself, and its numbers were turned back into IDs")
    if len(cutter.layout.keys) < 2 and cutter.layout.shifts_run:
        remarks.append("it gives no targets, so each row was split as row[:-1] and row[1:]")
    if len(inputs) == 6 == len(targets) and likeness(rows, cutter.probe) > 0.9:
        name = next((n for n, m in cutter.arguments.understood.items() if m == "length"), "NAME")
        option = f"--arg {name.split()[-1].split('.')[-1]}=length+1"
        remarks.append(f"if its length is meant to count the last target too, add {option}")
    if len(inputs) > 1 == len(targets):
        remarks.append("it gives one target for a whole window, where a GPT has one for each token")
    return remarks
