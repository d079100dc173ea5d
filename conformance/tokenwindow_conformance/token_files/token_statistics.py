"""Totals of a token file's IDs, and what looks wrong in them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from tokenwindow import TokenFile, misreads

from ..legend import Legend
from ..terminal import counted
from .reading import Ids, read_ids

ZERO_TAIL = 64


@dataclass
class Totals:
    """Totals that take the same memory for a file of any size."""

    legend: Legend
    lowest: int | None = None
    highest: int | None = None
    outside: int = 0
    first_outside: tuple[int, int] | None = None  # its position and ID
    separators: int = 0
    last_separator: int = -1
    doubled: int = 0
    first_doubled: int | None = None
    lengths: Counter[int] = field(default_factory=Counter)

    def add(self, start: int, ids: Ids) -> None:
        low, high = int(ids.min()), int(ids.max())
        self.lowest = low if self.lowest is None else min(low, self.lowest)
        self.highest = high if self.highest is None else max(high, self.highest)
        if self.legend.max_id is not None and high > self.legend.max_id:
            outside = np.flatnonzero(ids > self.legend.max_id)
            self.outside += len(outside)
            self.first_outside = self.first_outside or (
                start + int(outside[0]),
                int(ids[outside[0]]),
            )
        places = np.flatnonzero(ids == self.legend.end_of_text) + start
        if len(places):
            lengths = np.diff(places, prepend=self.last_separator) - 1
            doubled = places[(lengths == 0) & (places > 0)]
            if len(doubled) and not self.doubled:
                self.first_doubled = int(doubled[0])
            self.doubled += len(doubled)
            self.separators, self.last_separator = self.separators + len(places), int(places[-1])
            sizes, times = np.unique(lengths[lengths > 0], return_counts=True)
            self.lengths.update(dict(zip(sizes.tolist(), times.tolist(), strict=True)))


def suspicions(file: TokenFile, totals: Totals) -> Iterator[tuple[str, str]]:
    """Each is a kind, for programs, and a sentence."""
    legend = totals.legend
    if not len(file):
        yield "empty", "it holds no tokens"
    if file.layout == "bare" and not file.encoding:
        yield from _misread(file)
    if legend.max_id is not None and legend.max_id >> (8 * file.width):
        yield (
            "too_narrow",
            f"{legend.name} has IDs up to {legend.max_id:,}, which do not fit in "
            f"{counted(file.width, 'byte')}: the larger ones may have wrapped round",
        )
    if totals.first_outside:
        position, token = totals.first_outside
        known = f"{legend.name} (0 to {legend.max_id:,})"
        where = f"the first is {token}, at position {position:,}"
        yield "outside_vocabulary", f"{counted(totals.outside, 'ID')} outside {known}; {where}"
    if totals.doubled:
        where = f"the first at position {totals.first_doubled:,}"
        cause = "a document is empty, or its separator was added twice"
        yield (
            "doubled_separator",
            f"{counted(totals.doubled, 'doubled separator')}, {where}: {cause}",
        )
    tail = read_ids(file, len(file) - ZERO_TAIL, len(file))
    if len(tail) == ZERO_TAIL and not tail.any():
        yield (
            "zero_tail",
            f"it ends in {ZERO_TAIL} or more zeros: was it sized first, and never filled?",
        )


def _misread(file: TokenFile) -> Iterator[tuple[str, str]]:
    """Nothing in a bare file states its width, or even that it holds IDs."""
    ids = read_ids(file, 0, misreads.HEAD_BYTES // file.width)
    width = misreads.apparent_width(ids.tobytes())
    if misreads.looks_like_text(ids.tobytes()):
        yield "text", "its bytes look like text, not IDs: `tokenwindow pack` makes a token file"
    elif width > file.width or (width < file.width and np.median(ids) > misreads.LARGEST_ID):
        yield "wrong_width", f"it looks like {width} bytes to an ID: try --width {width}"
