"""Collating: items of different lengths become one rectangular batch (C1 to C4)."""

from collections.abc import Sequence

import numpy as np

from . import checks
from .tokenizer import Tokens
from .windows import Pair


def collate(
    items: Sequence[Tokens],
    pad_id: int = 50256,
    ignore_index: int = -100,
    max_length: int | None = None,
) -> Pair:
    """Pad, shift, and mask the targets after each item's end of text.

    >>> collate([[1, 2, 3], [5]], pad_id=9)[1].tolist()
    [[2, 3, 9], [9, -100, -100]]
    """
    items = checks.listed("items", items)
    rows = [checks.id_array(f"items[{index}]", item) for index, item in enumerate(items)]
    checks.size("the number of items", len(rows))
    pad_id = checks.token_id("pad_id", pad_id)
    ignore_index = checks.integer("ignore_index", ignore_index)
    lengths = np.array([len(row) for row in rows])
    width = int(lengths.max())
    if max_length is not None:
        width = min(width, checks.size("max_length", max_length))

    padded = np.full((len(rows), width + 1), pad_id, dtype=np.int64)
    for line, row in zip(padded, rows, strict=True):
        line[: len(row)] = row[: width + 1]
    # Masked by position, so a pad ID inside an item is not taken for padding.
    is_real = np.arange(width) < lengths[:, None]
    return padded[:, :-1].copy(), np.where(is_real, padded[:, 1:], ignore_index)
