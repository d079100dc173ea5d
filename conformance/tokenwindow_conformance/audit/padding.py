"""Telling padding from text: by the attention mask, or else by how one ID fills rows' ends."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from .blocks import Block, Mask, next_of, previous_of
from .known_tokens import KnownTokens

# An ordinary token is taken for padding only if it repeats this often at the ends of rows,
# and nine times as often there as inside them.
FEWEST_REPEATS = 8


@dataclass(frozen=True)
class Padding:
    token: int | None = None
    by_mask: bool = False  # attention masks mark it, and are believed
    on_left: bool = False
    is_also_start: bool = False

    def of(self, block: Block) -> Mask:
        if self.by_mask and block.attention is not None:
            hidden = block.attention == 0
            # One hidden token inside a row is an end token, hidden because it is also the pad ID.
            padding: Mask = hidden & (previous_of(hidden, True) | next_of(hidden, True))
            return padding
        if self.token is None:
            return np.zeros(block.inputs.shape, bool)
        is_pad = block.inputs == self.token
        padding = _trailing(is_pad)
        if self.on_left:
            leading = np.logical_and.accumulate(is_pad, axis=1)
            padding |= next_of(leading, True) & leading if self.is_also_start else leading
        return padding


def find_padding(sample: list[Block], known: KnownTokens) -> Padding:
    inside, right, left, unscored = (Counter[int]() for _ in range(4))
    opens_thrice = set()
    for block in sample:
        ids = block.inputs
        repeats = ids == previous_of(ids, -1)
        trailing = _trailing(repeats)
        leading = np.logical_and.accumulate(ids == ids[:, :1], axis=1) & repeats & ~trailing
        inside.update(ids[repeats & ~trailing & ~leading].tolist())
        right.update(ids[trailing].tolist())
        left.update(ids[leading].tolist())
        at_edge = (trailing | leading) & previous_of(block.targets < 0, True)
        unscored.update(ids[at_edge].tolist())
        opens_thrice.update(ids[leading.sum(axis=1) > 1, 0].tolist())
    if known.start is not None and known.start not in opens_thrice:
        del left[known.start]  # twice at most is a doubled start, and no padding

    def is_padding(token: int, repeats: int) -> bool:
        is_likely = token in known.special or token == 0 or not known.legend
        fewest = FEWEST_REPEATS
        if is_likely and unscored[token]:
            fewest = 1
        elif token in known.special:
            fewest = 2
        return repeats >= fewest and repeats >= 9 * inside[token]

    by_mask = any(block.attention is not None and not block.attention.all() for block in sample)
    found = [token for token, count in (right + left).most_common() if is_padding(token, count)]
    only_pads = known.pad is not None and known.pad not in (*known.ends, known.start)
    if only_pads and (not found or known.pad in found):
        return Padding(known.pad, by_mask, on_left=True)
    if not found:
        return Padding(by_mask=by_mask)
    return Padding(found[0], by_mask, left[found[0]] > 0, found[0] == known.start)


def _trailing(mask: Mask) -> Mask:
    return np.logical_and.accumulate(mask[:, ::-1], axis=1)[:, ::-1]
