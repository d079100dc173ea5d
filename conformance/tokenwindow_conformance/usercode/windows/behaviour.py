"""What a few more probes tell about the code: its stride, and whatever would puzzle its author."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import Any

from ...protocol.messages import Json
from ..calls.shapes import IGNORED, Rows
from ..harness.arguments import SETTINGS
from ..harness.failures import FAILURES, time_limit
from ..harness.stand_ins import END_OF_TEXT, PAD
from ..harness.unclear import NO_LENGTH, Unclear, unknown_parameters
from .cutter import Ask, Cutter, in_pieces
from .drawing import Draws, draw
from .parts import share_settings, validation_rows
from .probing import LONG_PROBE, PIECES, PROBE, SECONDS, likeness, stream

_STRIDES = {1: "1", "length": "the length", "length+1": "the length plus one"}
INT32_MAX = 2**31 - 1


@dataclass
class Behaviour:
    stride: int | str | None = None  # a fixed one, as in a greeting, or "half"
    is_random: bool = False
    is_seeded: bool = False  # it is random, but draws the same every time
    draws: Draws | None = None
    is_shuffled: bool = False
    is_endless: bool = False
    separators: dict[int, int] = field(default_factory=dict)  # the IDs that it adds, at 0 or -1
    has_validation: bool = False
    is_split: bool = False  # it trains on a share, so its windows are not those of any case
    drops_a_batch: bool = False  # of a size that cannot be set, with the same result
    is_packer: bool = False
    pads_tail: bool = False
    needs_next: bool = False  # it gives labels, but only of windows that a token follows
    masks_after_end: bool = False  # it does not score the first token of the next document
    is_int32: bool = False
    notes: list[str] = field(default_factory=list)


def study(cutter: Cutter, options: Json, is_judged: bool) -> Behaviour:
    """`options` are the convention's."""
    behaviour, arguments, probe = Behaviour(), cutter.arguments, cutter.probe
    if not cutter.layout:
        return Behaviour(stride=None if arguments.has("stride", "overlap") else 1)
    wide = replace(probe, batch_size=4)
    first, again = try_rows(cutter, wide), try_rows(cutter, wide)
    behaviour.is_endless = _is_endless(cutter)
    if first[0] and len(again[0]) > len(first[0]) and again[0][: len(first[0])] == first[0]:
        behaviour.notes.append("each new object also holds the rows of those made before it")
        return behaviour
    in_turn = try_rows(cutter, probe)
    is_whole = len(first[0]) > wide.batch_size and not behaviour.is_endless
    if first != again:
        is_same = sorted(map(str, in_turn[0])) == sorted(map(str, try_rows(cutter, probe)[0]))
        behaviour.is_shuffled = is_whole and is_same
        behaviour.is_random = not behaviour.is_shuffled
    elif is_whole and is_judged:  # it may shuffle with a seed of its own
        starts = _starts(in_turn, probe.tokens)
        behaviour.is_shuffled = starts != sorted(starts) and len(set(starts)) == len(starts)
        if _are_scattered(starts) and not arguments.has("stride", "overlap"):
            behaviour.is_shuffled, behaviour.is_random, behaviour.is_seeded = False, True, True
    short = try_rows(cutter, replace(probe, max_length=4))
    guessed = [
        p for call in cutter.calls() for p in call.guessed if call.meanings[p.name] == "length"
    ]
    if guessed and [len(rows[0][0]) for rows in (first, short) if rows[0]] not in ([7, 4], [6, 3]):
        raise unknown_parameters(guessed)
    if not arguments.has("length", "length+1"):
        raise Unclear("its length cannot be set", NO_LENGTH)
    if is_judged and options["tail"] == "drop":
        _find_allowances(cutter, behaviour)
        if options["labels"] and arguments.has("stride") and in_turn[0] == in_turn[1]:
            counts = [len(try_rows(cutter, Ask(PROBE.tokens[:n], 7, 7))[0]) for n in (14, 15)]
            behaviour.needs_next = counts == [1, 2]
    if not cutter.form.is_renumbered:
        behaviour.separators = _separators(cutter) if options["prefix"] is None else {}
        behaviour.is_int32 = _holds(cutter, INT32_MAX) and not _holds(cutter, INT32_MAX + 1)
    if not behaviour.is_packer:
        _find_a_split(cutter, behaviour)
    if behaviour.is_random and is_judged and not (behaviour.is_packer or behaviour.is_split):
        behaviour.draws = draw(cutter, options["labels"])
    has_fixed_stride = not (arguments.has("stride", "overlap") or behaviour.is_split)
    if has_fixed_stride and behaviour.is_random:
        behaviour.stride = 1
    elif has_fixed_stride:
        gaps = [gap(rows, probe.tokens) for rows in (in_turn, short)]
        behaviour.stride = _stride(*gaps)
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
    found = Counter(b - a for a, b in pairwise(sorted(set(_starts(rows, tokens)))))
    return found.most_common(1)[0][0] if found else 0


def never_given(cutter: Cutter, count: int) -> int:
    """How many of the windows of so many tokens a pass leaves out, if it gives none twice."""
    ask = Ask(stream(count), 2, 2)
    rows = try_rows(cutter, ask)
    starts, stride = _starts(rows, ask.tokens), gap(rows, ask.tokens)
    if not stride or len(set(starts)) < len(rows[0]):
        return 0
    return len(range(0, count - 2, stride)) - len(starts)


def _is_endless(cutter: Cutter) -> bool:
    """Code that counts characters for tokens gives too many rows as well, but not this many."""
    most = 6 * len(cutter.probe.tokens)
    return len(try_rows(cutter, cutter.probe, most)[0]) >= most


def _starts(rows: Rows, tokens: list[int]) -> list[int]:
    places = {pair: place for place, pair in enumerate(pairwise(tokens))}
    with suppress(TypeError):
        return [places[pair] for row in rows[0] if (pair := tuple(row[:2])) in places]
    return []


def _are_scattered(starts: list[int]) -> bool:
    """Neither in a pattern nor a shuffle of evenly spaced ones."""
    steps, gaps = ({b - a for a, b in pairwise(each)} for each in (starts, sorted(set(starts))))
    return starts != sorted(starts) and len(steps) > max(3, len(starts) // 8) and len(gaps) > 2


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
            if row[-3:-1] == tokens[-2:] and row[-1] not in (IGNORED, *tokens):
                found[-1] = row[-1]
    takes_documents = cutter.form.role == "documents"
    return {at: n for at, n in found.items() if n == END_OF_TEXT or takes_documents}


def _find_allowances(cutter: Cutter, behaviour: Behaviour) -> None:
    """Sound ways in which code may differ from its convention."""
    assert cutter.layout
    cutter.layout = replace(cutter.layout, obeys_mask=True)
    # Masking by value is sound while the pad ID is its own, so it is the end's only by default.
    defaults = cutter.defaults()
    is_end = defaults.get("pad_id", PAD) in (END_OF_TEXT, defaults.get("separator"))
    cutter.pad = END_OF_TEXT if is_end and defaults.get("pad_id") is not None else PAD
    behaviour.is_packer = cutter.form.role == "documents" and _is_packer(cutter)
    if behaviour.is_random or behaviour.is_endless:
        return
    targets = try_rows(cutter, Ask(PROBE.tokens[:60], 7, 7))[1]
    behaviour.pads_tail = {row[-1:] == [IGNORED] for row in targets} == {False, True}
    if not cutter.form.is_renumbered:
        tokens = [*PROBE.tokens[:3], END_OF_TEXT, *PROBE.tokens[3:]]
        rows = zip(*try_rows(cutter, Ask(tokens, 7, 7)), strict=False)
        pairs = (pair for row in rows for pair in zip(*row, strict=False))
        behaviour.masks_after_end = (END_OF_TEXT, IGNORED) in pairs
    if cutter.layout.depth == 2 and not (cutter.is_one_item or cutter.arguments.has("batch_size")):
        with suppress(*FAILURES), time_limit(SECONDS):
            asks = (Ask(stream(count), 2, 2) for count in (401, 403, 405))
            sizes = {len(rows) for ask in asks for rows, _ in islice(cutter.batches(ask, 500), 500)}
            behaviour.drops_a_batch = len(sizes) == 1 and sizes != {1}


def _is_packer(cutter: Cutter) -> bool:
    """Code that cuts a stream splits some short documents between rows. A packer splits none."""
    ids = iter(range(1000, 2000))
    documents = [[next(ids) for _ in range(size)] for size in (3, 8, 2, 11, 5, 10, 4, 8, 3, 12, 2)]
    rows = zip(*try_rows(cutter, Ask(PROBE.tokens, 16, 16, documents=documents), 12), strict=False)
    shares = [{sum(n in x + y for n in each) / len(each) for each in documents} for x, y in rows]
    return len(shares) > 2 and set().union(*shares) == {0, 1}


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
            starts.update(_starts(rows, ask.tokens))
            if max(starts, default=0) > 0.97 * count:
                break
        shares.append((max(starts, default=0) + 3) / count)
    as_written = replace(ask, seed=0, kept=frozenset({SETTINGS}))
    if cutter.form.role == "documents":
        as_written = replace(as_written, documents=in_pieces(ask.tokens, PIECES))
    held = set(_starts(validation_rows(cutter, as_written, 500), ask.tokens))
    is_share = 0.3 < shares[1] < 0.97 and abs(shares[0] - shares[1]) < 0.02
    # Code that has a source for each part was given the same tokens for both.
    is_everything = held and max(held) - min(held) > 0.8 * count and (is_sampled or held >= starts)
    is_divided = is_share or bool(share_settings(cutter.arguments))
    behaviour.has_validation = bool(held) and (is_divided or not is_everything)
    has_holes = len(starts) < 0.97 * (count - 3) / max(1, gap(rows, ask.tokens))
    behaviour.is_split = behaviour.has_validation and (is_share or (has_holes and not is_sampled))
    if is_share and shares[1] > 0.55 and not (behaviour.has_validation or behaviour.drops_a_batch):
        raise Unclear(
            f"it cuts only the first {shares[1]:.0%} of the tokens, as for a training split; "
            "name the class or function that cuts each part, or set the share with --arg"
        )
    if cutter.probe is LONG_PROBE and not (behaviour.is_split or behaviour.is_random):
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
    if behaviour.pads_tail:
        remarks.append("it pads its last rows and masks the padding, so only the laws judge those")
    if behaviour.needs_next:
        remarks.append("it slides as the book does, so a window needs one more token after it")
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
