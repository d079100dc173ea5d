"""A recording's training rows, each boiled down to a key and a place."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ....recordings.driving.facts import Facts, Settings, read_facts
from ....recordings.driving.row_keys import Keys, joined, row_keys
from ....recordings.recording import TRAINING, Recording
from ...findings import Place

MOST_ROWS = 3_000_000  # bounds the memory that very short rows would take
Numbers = NDArray[np.signedinteger]


@dataclass
class Epoch:
    """The arrays have an item for each row, a rank at a time."""

    number: int
    batches: Counter[int]  # by rank
    rows_by_rank: Counter[int]
    ended: frozenset[int]  # the ranks that are known to have finished it
    is_whole: bool
    keys: Keys
    rank: Numbers
    step: Numbers  # counted from the epoch's start
    row: Numbers
    first_step: dict[int, int]  # each rank's, as the recording counts

    @property
    def rows(self) -> int:
        return self.rows_by_rank.total()

    @cached_property
    def batch_size(self) -> int:
        return int(self.row.max(initial=0)) + 1

    def places(self, indices: Iterable[int]) -> tuple[Place, ...]:
        found = []
        for at in indices:
            rank = int(self.rank[at])
            step = self.first_step[rank] + int(self.step[at])
            found.append(Place(TRAINING, rank, step, int(self.row[at])))
        return tuple(found)


@dataclass
class Run:
    epochs: list[Epoch]
    ranks: int
    facts: Facts
    last_epoch_assumed_whole: bool

    @property
    def settings(self) -> Settings:
        return self.facts.settings or Settings()

    @property
    def workers(self) -> int:
        return max(1, self.settings.workers)

    @cached_property
    def dataset(self) -> tuple[Keys, Numbers]:
        """Its distinct rows, sorted, and the most times that any rank's dataset holds each."""
        keys = np.unique(joined(self.facts.datasets))
        counts = np.zeros(len(keys), np.int64)
        for dataset in self.facts.datasets:
            counts = np.maximum(
                counts, np.bincount(keys.searchsorted(dataset), minlength=len(keys))
            )
        return keys, counts

    def times_in_dataset(self, keys: Keys) -> Numbers:
        known, counts = self.dataset
        if not len(known):
            return np.zeros(len(keys), np.int8)
        at = known.searchsorted(keys) % len(known)
        return np.where(known[at] == keys, counts[at], 0)

    def tail(self, epoch: Epoch) -> int:
        """The rows in one batch of every worker, which is more than `drop_last` can drop."""
        return self.ranks * self.workers * epoch.batch_size

    def is_short(self, epoch: Epoch) -> bool:
        """Packing and filtering make epochs differ a little."""
        first = self.epochs[0]
        missing = first.rows - epoch.rows
        is_much = missing >= max(self.tail(first), first.rows / 20) or missing >= first.rows / 2
        return first.is_whole and epoch.is_whole and missing > 0 and is_much


def read_run(recording: Recording) -> Run:
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    kept: dict[int, list[tuple[Keys, int, int]]] = defaultdict(list)
    first_steps: dict[int, dict[int, int]] = defaultdict(dict)
    rows: dict[int, Counter[int]] = defaultdict(Counter)
    so_far: Counter[int] = Counter()
    for batch in recording.batches():
        if batch.split != TRAINING:
            continue
        first = first_steps[batch.epoch].setdefault(batch.rank, batch.step)
        if so_far[batch.rank] < MOST_ROWS / recording.ranks:
            kept[batch.epoch].append((row_keys(batch.fields), batch.rank, batch.step - first))
        counts[batch.epoch][batch.rank] += 1
        rows[batch.epoch][batch.rank] += len(batch.fields["input_ids"])
        so_far[batch.rank] += len(batch.fields["input_ids"])

    epochs = []
    for number in sorted({*counts, *recording.whole_epochs}):
        ended = recording.finished_ranks
        if number in recording.whole_epochs:
            ended |= set(counts[number])
        is_whole = number in recording.whole_epochs or len(ended) >= recording.ranks
        keys, rank, step, row = _columns(kept.pop(number, []))
        sizes, first_step = (counts[number], rows[number]), first_steps[number]
        epochs.append(Epoch(number, *sizes, ended, is_whole, keys, rank, step, row, first_step))
    return Run(epochs, recording.ranks, read_facts(recording), recording.last_epoch_assumed_whole)


def _columns(batches: list[tuple[Keys, int, int]]) -> tuple[Keys, Numbers, Numbers, Numbers]:
    table = np.array([(len(keys), *place) for keys, *place in batches], np.int32).reshape(-1, 3)
    sizes, ranks, steps = table.T
    starts = (sizes.cumsum() - sizes).astype(np.int32)
    row = np.arange(sizes.sum(), dtype=np.int32) - starts.repeat(sizes)
    return joined([keys for keys, _, _ in batches]), ranks.repeat(sizes), steps.repeat(sizes), row
