"""Collating: items of different lengths become one rectangular batch (C1 to C4)."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import checks
from .checks import Array
from .errors import InvalidArgument
from .windows import Pair


class Row(NamedTuple):
    """One line of a batch, and what fills each side to the batch's width."""

    inputs: Array
    targets: Array
    pad_id: int
    ignore_index: int


class Item(list[int]):
    """IDs whose dataset has already made their row, with its own mask, length and end of text."""

    row: Row


def collate(
    items: Sequence[Any],
    pad_id: int = 50256,
    ignore_index: int = -100,
    max_length: int | None = None,
) -> Pair:
    """Pad, shift, and mask the targets after each item's end of text.

    >>> collate([[1, 2, 3], [5]], pad_id=9)[1].tolist()
    [[2, 3, 9], [9, -100, -100]]

    A dataset's (input, target) tuples are shifted already, so they are only padded.
    """
    items = checks.listed("items", items)
    checks.size("the number of items", len(items))
    filler = checks.token_id("pad_id", pad_id), checks.integer("ignore_index", ignore_index)
    rows = [_row(f"items[{index}]", item, *filler) for index, item in enumerate(items)]
    width = max(len(row.inputs) for row in rows)
    if max_length is not None:
        width = min(width, checks.size("max_length", max_length))
        for index, (item, row) in enumerate(zip(items, rows, strict=True)):
            if isinstance(item, Item) or _is_pair(item):
                _refuse_cut_to_its_mask(f"items[{index}]", row, width)

    inputs, targets = (np.empty((len(rows), width), dtype=np.int64) for _ in range(2))
    for line, row in enumerate(rows):
        # Masked by position, so a pad ID inside an item is not taken for padding.
        length = min(len(row.inputs), width)
        inputs[line, :length], inputs[line, length:] = row.inputs[:length], row.pad_id
        targets[line, :length], targets[line, length:] = row.targets[:length], row.ignore_index
    return inputs, targets


def shifted(ids: Any, end_of_text: int, ignore_index: int, max_length: int | None = None) -> Row:
    ended = np.empty(len(ids) + 1, dtype=np.int64)
    ended[:-1], ended[-1] = ids, end_of_text
    return Row(ended[:-1][:max_length], ended[1:][:max_length].copy(), end_of_text, ignore_index)


def batch_as_rows(dataset: Any, indices: Sequence[int]) -> list[Pair]:
    """A dataset's `__getitems__`. PyTorch's DataLoader asks for that, and stacks the rows."""
    indexed_by = next(kind for kind in type(dataset).__mro__ if "__getitem__" in vars(kind))
    if "__getitems__" not in vars(indexed_by):  # a user's subclass makes items of its own
        return [dataset[index] for index in indices]
    places = [checks.python_index(index, len(dataset)) for index in indices]
    return list(zip(*dataset.batch(np.array(places)), strict=True))


def _refuse_cut_to_its_mask(name: str, row: Row, width: int) -> None:
    is_scored = row.targets != row.ignore_index
    if is_scored.any() and not is_scored[:width].any():
        raise InvalidArgument(
            f"cut to {width} tokens, {name} would score nothing; raise the length, or give it to "
            'Instructions as max_length, with unscored="drop" or "keep"'
        )


def _is_pair(item: Any) -> bool:
    return isinstance(item, tuple) and len(item) == 2 and np.ndim(item[0]) == 1


def _row(name: str, item: Any, pad_id: int, ignore_index: int) -> Row:
    if isinstance(item, Item):
        return item.row
    if _is_pair(item):
        inputs, targets = checks.id_array(name, item[0]), checks.integers(name, item[1])
        if len(inputs) != len(targets):
            raise InvalidArgument(f"{name} has {len(inputs)} inputs, but {len(targets)} targets")
        return Row(inputs, np.array(targets), pad_id, ignore_index)
    return shifted(checks.id_array(name, item), pad_id, ignore_index)
