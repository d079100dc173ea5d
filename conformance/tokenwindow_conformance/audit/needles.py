"""Finding very many sequences in a stream, while holding only a few numbers for each.

A fingerprint is a polynomial in the symbols, modulo 2**64, so running sums give that of any
stretch at once. A sequence is spotted by the fingerprint of its last 1, 4, 16, ... symbols (its
end says more than its start, which is often a template), and confirmed by that of its whole.
"""

from array import array
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Symbols = NDArray[Any]  # token IDs, or bytes of text
Prints = NDArray[np.uint64]
Indices = NDArray[np.intp]
BASE = 0x9E3779B97F4A7C15
LONGEST_ANCHOR = 1024
FILTER_BITS = 23


@cache
def _powers(base: int, bits: int) -> Prints:
    return np.full(1 << bits, base, np.uint64).cumprod(dtype=np.uint64)


def powers(count: int, base: int = BASE) -> Prints:
    return _powers(base, max(12, count.bit_length()))[:count]


def _wide(symbols: Symbols) -> Prints:
    return symbols.astype(np.uint64) + np.uint64(1)  # or zeros at the end would count for nothing


def fingerprint(symbols: Symbols) -> int:
    return int(_wide(symbols) @ powers(len(symbols)))


class Haystack:
    def __init__(self, symbols: Symbols) -> None:
        self.size = len(symbols)
        self._sums = np.zeros(self.size + 1, np.uint64)
        np.cumsum(_wide(symbols) * powers(self.size), out=self._sums[1:])
        self._back = powers(self.size + 1, pow(BASE, -1, 2**64)) * np.uint64(BASE)

    def everywhere(self, length: int) -> Prints:
        """The fingerprint of the stretch of that length at each start."""
        count = max(0, self.size + 1 - length)
        return (self._sums[length:] - self._sums[:count]) * self._back[:count]

    def at(self, starts: Indices, lengths: Indices | int) -> Prints:
        return np.asarray((self._sums[starts + lengths] - self._sums[starts]) * self._back[starts])


class Needles:
    """Add them all, `seal`, and then `find`. Equal sequences become one needle."""

    def __init__(self) -> None:
        self._added = array("Q")

    def __len__(self) -> int:
        return len(self._added) // 3

    def add(self, symbols: Symbols) -> int:
        """Gives the sequence's number, by which `needle_of` has its needle."""
        anchor = symbols[-_anchor_size(len(symbols)) :]
        self._added.extend((fingerprint(symbols), fingerprint(anchor), len(symbols)))
        return len(self) - 1

    def seal(self) -> None:
        wholes, anchors, lengths = np.array(self._added, np.uint64).reshape(-1, 3).T
        self._wholes, first, self.needle_of = np.unique(wholes, True, True)
        self.lengths = lengths[first].astype(np.intp)
        self.longest = int(self.lengths.max(initial=1))
        # Sorted by anchor. Needles that share an anchor and a length need only one look.
        pairs = np.unique(np.stack([anchors[first], lengths[first]], axis=1), axis=0)
        self._anchors, self._anchored = pairs[:, 0].copy(), pairs[:, 1].astype(np.intp)
        self._sizes = sorted(set(map(_anchor_size, np.unique(self.lengths).tolist())))
        self._filter = np.zeros(1 << FILTER_BITS, bool)
        self._filter[_slot(self._anchors)] = True

    def find(self, haystack: Haystack) -> tuple[Indices, Indices]:
        """The start of each find, in order, and its needle."""
        found = [self._find(haystack, size) for size in self._sizes]
        starts, needles = np.concatenate([np.empty((2, 0), np.intp), *found], axis=1)
        order = starts.argsort(kind="stable")
        return starts[order], needles[order]

    def _find(self, haystack: Haystack, size: int) -> Indices:
        prints = haystack.everywhere(size)
        places = self._filter[_slot(prints)].nonzero()[0]
        first = self._anchors.searchsorted(prints[places])
        counts = self._anchors.searchsorted(prints[places], "right") - first
        offsets = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
        lengths = self._anchored[np.repeat(first, counts) + offsets]
        starts = np.repeat(places, counts) + size - lengths
        starts, lengths = starts[starts >= 0], lengths[starts >= 0]
        wholes = haystack.at(starts, lengths)
        needles = self._wholes.searchsorted(wholes).clip(max=len(self._wholes) - 1)
        return np.stack([starts, needles])[:, self._wholes[needles] == wholes]


def _anchor_size(length: int) -> int:
    return min(LONGEST_ANCHOR, 1 << ((length.bit_length() - 1) & ~1))


def _slot(prints: Prints) -> Indices:
    return (prints >> np.uint64(64 - FILTER_BITS)).view(np.int64)
