"""Finding the rows that an epoch gives more often than its dataset holds them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .run import Epoch, Numbers, Run


@dataclass
class Repeats:
    """Row `again[i]` of the epoch is the same as row `before[i]`, where it last came."""

    epoch: Epoch
    before: Numbers
    again: Numbers
    distinct: int  # the epoch's different rows

    def __len__(self) -> int:
        return len(self.again)

    def only(self, chosen: NDArray[np.bool_]) -> "Repeats":
        return Repeats(self.epoch, self.before[chosen], self.again[chosen], self.distinct)

    def apart(self, column: Numbers) -> Numbers:
        return column[self.again] - column[self.before]

    def distinct_repeated(self) -> int:
        return len(np.unique(self.epoch.keys[self.again]))


def find_repeats(run: Run, epoch: Epoch, by_rank: bool = False) -> Repeats:
    """With `by_rank`, a row is a repeat only if its own rank gave it before."""
    # The rows stand a rank at a time, and the sorts are stable.
    order = np.lexsort((epoch.keys,) if by_rank else (epoch.step, epoch.keys)).astype(np.int32)
    keys = epoch.keys[order]
    is_first = np.ones(len(keys), np.bool_)
    is_first[1:] = keys[1:] != keys[:-1]
    distinct = int(is_first.sum())
    if by_rank:
        is_first[1:] |= np.diff(epoch.rank[order]) != 0
    times = np.diff(np.flatnonzero(is_first), append=len(keys))
    is_surplus = (times > run.times_in_dataset(keys[is_first])).repeat(times) & ~is_first
    at = np.flatnonzero(is_surplus)
    at = at[np.lexsort((order[at], epoch.step[order[at]]))]
    return Repeats(epoch, order[at - 1], order[at], distinct)


def is_in_one_worker(run: Run, repeats: Repeats) -> NDArray[np.bool_]:
    """A DataLoader takes a batch from each of its workers in turn."""
    epoch = repeats.epoch
    in_one_rank = repeats.apart(epoch.rank) == 0
    return np.asarray(in_one_rank & (repeats.apart(epoch.step) % run.workers == 0))
