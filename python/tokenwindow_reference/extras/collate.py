"""Collating: items of different lengths become one rectangular batch (C1 to C4)."""

from ..checks import require, require_ids, require_sizes
from ..windows import Batch


def collate(
    items: list[list[int]], pad_id: int, ignore_index: int = -100, max_length: int | None = None
) -> Batch:
    """Pad the items to one width, and shift them.

    >>> collate([[1, 2, 3], [5]], 9)
    ([[1, 2, 3], [5, 9, 9]], [[2, 3, 9], [9, -100, -100]])
    """
    require(list, items=items)
    require_sizes(items=len(items))
    for item in items:
        require_ids(item)
    require_ids([pad_id])
    require(int, ignore_index=ignore_index)
    if max_length is not None:
        require_sizes(max_length=max_length)

    width = max(len(item) for item in items)
    inputs, targets = [], []
    for item in items:
        padding = width - len(item)
        # The first pad ID is the end of the text, which the model must learn. The rest is filler.
        shifted = [*item, pad_id][1:]
        inputs.append((item + [pad_id] * padding)[:max_length])
        targets.append((shifted + [ignore_index] * padding)[:max_length])
    return inputs, targets
