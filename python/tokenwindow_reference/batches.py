"""Batches: which items go together, in which order, and to which process (B1 to B3, H1 to H4)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice

from .checks import require, require_sizes
from .errors import InvalidArgument, TooLarge
from .shuffle import epoch_seed, randperm

MAX_SHUFFLE = 214_748_363
MAX_EPOCH = 1_000_000


@dataclass
class Batches:
    """One epoch's batches, as lists of indices into a dataset of `count` items.

    >>> list(Batches(5, 2)), list(Batches(5, 2, drop_last=True))
    ([[0, 1], [2, 3], [4]], [[0, 1], [2, 3]])
    >>> list(Batches(6, 3, seed=123))
    [[0, 3, 2], [5, 4, 1]]
    """

    count: int
    batch_size: int
    drop_last: bool = False
    seed: int | None = None
    epoch: int = 0
    rank: int | None = None
    world_size: int | None = None
    pad_shards: bool = True

    def __post_init__(self) -> None:
        require_sizes(count=self.count, batch_size=self.batch_size)
        require(bool, drop_last=self.drop_last)
        require(bool, pad_shards=self.pad_shards)
        require(int, epoch=self.epoch)
        if self.epoch < 0:
            raise InvalidArgument(f"epoch must be 0 or more, not {self.epoch}")
        if self.rank is not None or self.world_size is not None:
            require(int, rank=self.rank, world_size=self.world_size)
            if self.rank not in range(self.world_size or 0):
                raise InvalidArgument(f"there is no rank {self.rank} among {self.world_size}")
        if self.seed is not None:
            require(int, seed=self.seed)
            if self.count > MAX_SHUFFLE:
                raise TooLarge(f"cannot shuffle {self.count} items; the limit is {MAX_SHUFFLE}")
        if self.epoch > MAX_EPOCH:
            raise TooLarge(f"epoch {self.epoch} is past the limit of {MAX_EPOCH}")

    def __iter__(self) -> Iterator[list[int]]:
        order = self.order()
        if self.rank is not None and self.world_size is not None:
            if self.pad_shards:
                order = shard(order, self.rank, self.world_size)
            else:
                order = order[self.rank :: self.world_size]
        for start in range(0, len(order), self.batch_size):
            batch = order[start : start + self.batch_size]
            if len(batch) == self.batch_size or not self.drop_last:
                yield batch

    def order(self) -> list[int]:
        if self.seed is None:
            return list(range(self.count))
        if self.world_size is None:
            return randperm(self.count, epoch_seed(self.seed, self.epoch))
        return randperm(self.count, self.seed + self.epoch)


def shard(order: list[int], rank: int, world_size: int) -> list[int]:
    """Deal the order out like cards, starting it again so that every rank gets as many.

    >>> [shard([0, 1, 2, 3, 4], process, 2) for process in (0, 1)]
    [[0, 2, 4], [1, 3, 0]]
    """
    padding = -len(order) % world_size
    return list(islice(cycle(order), rank, len(order) + padding, world_size))
