"""Accounting for a source: what the rows saw once, saw again, cut off and never saw."""

from array import array
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..needles import Indices
from .alphabets import Alphabet
from .documents import Documents


class Use(IntEnum):
    FIRST_EPOCH = 0
    VALIDATION = 1
    LATER = 2  # later epochs, and losses without gradients


@dataclass(frozen=True)
class Gaps:
    """Stretches that no row has, each within one document."""

    starts: Indices
    sizes: Indices
    at_start: NDArray[np.bool_]  # of its document
    at_end: NDArray[np.bool_]
    seen_of_document: Indices


@dataclass(frozen=True)
class Account:
    unit: str
    shares: dict[str, int]
    gaps: Gaps
    documents: int
    is_one_a_row: bool  # each sequence starts or ends where a document does
    traced: int  # the symbols in the first epoch's rows
    sequences: int  # and their number


class Coverage:
    def __init__(self) -> None:
        self._covered: dict[Use, list[Indices]] = {use: [] for use in Use}
        self._counted = array("q")
        self._sequences = self._at_edges = 0

    def add(self, use: Use, starts: Indices, stops: Indices) -> None:
        """Everywhere that some piece stands. The starts are in order."""
        if len(starts):
            reach = np.maximum.accumulate(stops)
            breaks = (starts[1:] > reach[:-1]).nonzero()[0]
            merged = starts[np.r_[0, breaks + 1]], reach[np.r_[breaks, -1]]
            self._covered[use].append(np.stack(merged, axis=1))

    def count(self, spans: list[list[int]], is_at_an_edge: bool) -> None:
        """One sequence of the first epoch. Text that the source repeats counts at its first."""
        self._sequences += 1
        self._at_edges += is_at_an_edge
        for span in spans:
            self._counted.extend(span)

    def account(self, documents: Documents, alphabet: Alphabet, longest: int) -> Account:
        counted = np.array(self._counted, np.intp).reshape(-1, 2)
        covered = [np.concatenate([counted[:0], *self._covered[use]]) for use in Use]
        # The source, in stretches within which nothing changes.
        cuts = np.unique(
            np.concatenate([documents.edges, *(s.ravel() for s in (counted, *covered))])
        )
        starts, sizes = cuts[:-1], np.diff(cuts)
        times, first, validation, later = (_depth(spans, starts) for spans in (counted, *covered))
        document = documents.number_at(starts)
        lengths = np.diff(documents.edges)

        def of_each(amounts: NDArray[Any]) -> Indices:
            return np.bincount(document, amounts, len(lengths)).astype(np.intp)

        # A piece of template text stands in every document, and does not make them seen.
        is_seen = (first + validation + later) > 0
        seen = of_each(sizes * is_seen)
        is_real = (2 * seen >= np.minimum(lengths, longest)) | (of_each(times) > 0)
        is_seen &= is_real[document]
        seen *= is_real

        opens = documents.edges[document] == starts
        begins = (~is_seen & (opens | np.r_[True, is_seen[:-1]])).nonzero()[0]
        gap_of = np.searchsorted(begins, np.arange(len(starts)), "right") - 1
        gap_sizes = np.bincount(gap_of[~is_seen], sizes[~is_seen], len(begins)).astype(np.intp)
        owner = document[begins]
        at_start = opens[begins]
        at_end = starts[begins] + gap_sizes == documents.edges[owner + 1]
        # Separators, and pieces too short to look for, leave small gaps at documents' edges.
        slack = np.where(at_start | at_end, alphabet.shortest + alphabet.reach, alphabet.slack)
        matters = gap_sizes > np.where(at_start & at_end, alphabet.shortest, slack)
        at_start, at_end, owner = at_start[matters], at_end[matters], owner[matters]
        gaps = Gaps(starts[begins][matters], gap_sizes[matters], at_start, at_end, seen[owner])

        # Windows leave gaps at documents' edges too, and those were not truncated.
        is_one_a_row = self._at_edges >= 0.9 * self._sequences > 0
        is_cut = (gaps.at_start != gaps.at_end) & is_one_a_row
        untrained = is_seen & (first == 0)
        shares = {
            "seen again": int(sizes[times > 1].sum()),
            "in validation": int(sizes[untrained & (validation > 0)].sum()),
            "seen in other passes": int(sizes[untrained & (validation == 0)].sum()),
            "cut off": int(gaps.sizes[is_cut].sum()),
            "never seen": int(gaps.sizes[~is_cut].sum()),
        }
        return Account(
            alphabet.unit,
            {"seen once": documents.size - sum(shares.values())} | shares,
            gaps,
            documents=int(np.count_nonzero(lengths > alphabet.shortest)),
            is_one_a_row=is_one_a_row,
            traced=int(np.diff(counted).sum()),
            sequences=self._sequences,
        )


def _depth(spans: Indices, places: Indices) -> Indices:
    """How many of the spans hold each place."""
    begun, ended = (np.sort(side).searchsorted(places, "right") for side in spans.T)
    return np.asarray(begun - ended)
