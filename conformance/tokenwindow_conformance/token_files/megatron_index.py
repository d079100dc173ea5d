"""Holding a Megatron index against its data. Opening the pair checks only the last sequence."""

from collections.abc import Iterator

import numpy as np

from tokenwindow.megatron import Index

from .reading import BLOCK


def index_problems(index: Index) -> Iterator[tuple[str, str]]:
    """Each is a kind, for programs, and a sentence."""
    reached = 0
    for start in range(0, len(index.lengths), BLOCK):
        sizes = index.lengths[start : start + BLOCK].astype(np.int64) * index.dtype.itemsize
        offsets, wanted = index.offsets[start : start + BLOCK], reached + sizes.cumsum() - sizes
        if (wrong := (offsets != wanted) | (sizes < 0)).any():
            at = int(wrong.argmax())
            yield (
                "index_mismatch",
                f"{index.path} gives sequence {start + at:,} {sizes[at]:,} bytes from byte "
                f"{offsets[at]:,}, but the sequences before it end at byte {wanted[at]:,}",
            )
            break
        reached += int(sizes.sum())
    ends = index.document_ends
    if not len(ends) or ends[0] or ends[-1] != len(index.lengths) or (ends[1:] < ends[:-1]).any():
        yield "index_mismatch", f"the documents of {index.path} do not cover its sequences in order"
