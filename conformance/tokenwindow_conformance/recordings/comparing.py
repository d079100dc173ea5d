"""Where two recordings first differ, and how much else does."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import merge
from itertools import groupby

import numpy as np

from ..differences import Namer, first_difference, sides, unnamed
from ..terminal import counted
from .arrays import ROW_KEYS
from .recording import SPLITS, TRAINING, Batch, Recording

TOKEN_KEYS = ("input_ids", "labels", "targets")
Pair = tuple[Batch | None, Batch | None]


@dataclass
class Comparison:
    batches: int = 0  # that both recordings have
    differing: int = 0
    first: Pair | None = None  # the earliest step that differs, and its lowest rank
    keys: Counter[str] = field(default_factory=Counter)  # the batches in which each key differs
    values: Counter[str] = field(default_factory=Counter)  # the same in values, if shapes agree
    unmatched: Counter[int] = field(default_factory=Counter)  # the batches that one side alone has
    same_rows: bool = False  # the same rows with the same masks, however ordered and batched

    @property
    def different(self) -> bool:
        return self.first is not None

    def lines(self, name_of: Namer = unnamed, labels: Sequence[str] = ("A", "B")) -> list[str]:
        """The first is a title."""
        if self.first is None:
            return [f"The same: {counted(self.batches, 'batch')}"]
        lines = _first_lines(self.first, name_of, labels)
        lines.append(f"{self.differing:,} of the {counted(self.batches, 'batch')} in both differ")
        for key, batches in self.keys.items():
            values = f", {counted(self.values[key], 'value')}" if self.values[key] else ""
            lines.append(f"  {key}: {counted(batches, 'batch')}{values}")
        for side, batches in sorted(self.unmatched.items()):
            lines.append(f"only in {labels[side]}: {counted(batches, 'batch')}")
        if self.same_rows:
            lines.append("Both have the same rows, in another order or in other batches.")
        return lines


def compare(left: Recording, right: Recording) -> Comparison:
    result = Comparison()
    row_sums = [0, 0]
    for pair in _pairs(left, right):
        for side, batch in enumerate(pair):
            row_sums[side] += _row_sum(batch) if batch else 0
        a, b = pair
        if a and b:
            result.batches += 1
            keys = _differing_keys(a, b)
            if not keys:
                continue
            result.differing += 1
            result.keys.update(keys)
            for key in set(keys) & a.fields.keys() & b.fields.keys():
                if a.fields[key].shape == b.fields[key].shape:
                    result.values[key] += int((a.fields[key] != b.fields[key]).sum())
        else:
            result.unmatched[0 if a else 1] += 1
        if result.first is None or _when(pair) < _when(result.first):
            result.first = pair
    result.same_rows = row_sums[0] == row_sums[1] and result.keys.keys() <= set(ROW_KEYS)
    return result


def _pairs(*recordings: Recording) -> Iterator[Pair]:
    def numbered(side: int, split: str) -> Iterator[tuple[tuple[int, int], int, Batch]]:
        batches = recordings[side].batches()
        return (((b.rank, b.step), side, b) for b in batches if b.split == split)

    for split in SPLITS:
        for _, group in groupby(merge(numbered(0, split), numbered(1, split)), lambda x: x[0]):
            by_side = {side: batch for _, side, batch in group}
            yield by_side.get(0), by_side.get(1)


def _either(pair: Pair) -> Batch:
    return next(batch for batch in pair if batch)


def _when(pair: Pair) -> tuple[int, int, int]:
    batch = _either(pair)
    return SPLITS.index(batch.split), batch.step, batch.rank


def _differing_keys(a: Batch, b: Batch) -> list[str]:
    def same(key: str) -> bool:
        if key not in a.fields or key not in b.fields:
            return False
        left, right = a.fields[key], b.fields[key]
        return np.array_equal(left, right, equal_nan=left.dtype.kind == right.dtype.kind == "f")

    present = a.fields | b.fields
    keys = [key for key in dict.fromkeys((*ROW_KEYS, *present)) if key in present and not same(key)]
    return keys if a.epoch == b.epoch else [*keys, "epoch"]


def _row_sum(batch: Batch) -> int:
    """A sum of the rows' hashes, which no order changes."""
    keys = [key for key in ROW_KEYS if key in batch.fields]
    rows = np.hstack([batch.fields[key] for key in keys])
    return sum(hash((batch.split, *keys, row.tobytes())) for row in rows)


def _first_lines(pair: Pair, name_of: Namer, labels: Sequence[str]) -> list[str]:
    batch, (a, b) = _either(pair), pair
    kind = "" if batch.split == TRAINING else f"{batch.split} "
    title = f"Different from {kind}step {batch.step}, rank {batch.rank}"
    if not a or not b:
        return [f"{title}: {labels[1 if a else 0]} has no such batch"]
    key = _differing_keys(a, b)[0]
    if key not in a.fields and key not in b.fields:
        return [f"{title}: its epoch", *sides(labels, (str(a.epoch), str(b.epoch)))]
    if key not in a.fields or key not in b.fields:
        return [f"{title}: {labels[1 if key in a.fields else 0]} has no {key}"]
    difference = first_difference(a.fields[key].tolist(), b.fields[key].tolist())
    if difference is None:  # both are empty
        return [f"{title}: the shape of {key}"]
    place = difference.place(key)
    if key in ROW_KEYS:
        words = zip(("row", "token"), difference.path, strict=False)
        place = f"{key}, " + ", ".join(f"{word} {at}" for word, at in words)
    namer = name_of if key in TOKEN_KEYS else unnamed
    return [f"{title}: {place}", *difference.lines(labels, (namer, namer))]
