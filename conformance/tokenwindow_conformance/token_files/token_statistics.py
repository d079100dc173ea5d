"""Totals of a token file's IDs, and what looks wrong in them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from tokenwindow import TokenFile

from ..terminal import counted
from .reading import Ids, Legend, read_ids

HEAD = 100_000
ZERO_TAIL = 64
UPPER_HALF = 8  # no vocabulary in use has 8 * 65,536 tokens, so an ID's upper two bytes are less


@dataclass
class Census:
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


def suspicions(file: TokenFile, census: Census) -> Iterator[tuple[str, str]]:
    """Each is a kind, for programs, and a sentence."""
    legend = census.legend
    if not len(file):
        yield "empty", "it holds no tokens"
    if file.layout == "bare" and not file.encoding:
        yield from _misread(file, read_ids(file, 0, HEAD))
    if census.first_outside:
        position, token = census.first_outside
        known = f"{legend.encoding} (0 to {legend.max_id:,})"
        where = f"the first is {token}, at position {position:,}"
        yield "outside_vocabulary", f"{counted(census.outside, 'ID')} outside {known}; {where}"
    if census.doubled:
        where = f"the first at position {census.first_doubled:,}"
        cause = "a document is empty, or its separator was added twice"
        yield (
            "doubled_separator",
            f"{counted(census.doubled, 'doubled separator')}, {where}: {cause}",
        )
    tail = read_ids(file, len(file) - ZERO_TAIL, len(file))
    if len(tail) == ZERO_TAIL and not tail.any():
        yield (
            "zero_tail",
            f"it ends in {ZERO_TAIL} or more zeros: was it sized first, and never filled?",
        )


def _misread(file: TokenFile, head: Ids) -> Iterator[tuple[str, str]]:
    """Nothing in a bare file states its width, or even that it holds IDs."""
    data, halves = head.view(np.uint8), head.view("<u2")
    if len(halves) < 4:
        return
    text = data.tobytes().decode(errors="replace").rstrip("\ufffd")
    if len(text) >= 16 and not re.search("[\0-\b\ufffd]", text):
        yield "text", "its bytes look like text, not IDs: `tokenwindow pack` makes a token file"
        return
    lower, upper = (np.mean(halves[side::2] < UPPER_HALF) for side in (0, 1))
    if upper == 1 and len(halves) >= 8 and halves.any() and not halves[2::4].any():
        yield "wrong_width", "it looks like 8 bytes to an ID, which only a .npy file can state"
    elif file.width == 2 and upper == 1 and lower < 1:
        yield "wrong_width", "every second ID is nearly 0, as with 4 bytes to an ID: try --width 4"
    elif file.width == 4 and upper < 0.5:
        yield "wrong_width", "most IDs are huge, as with 2 bytes to an ID: try --width 2"
