"""The loader: a dataset's rows, batch by batch, an epoch to a pass (B4, B5)."""

import secrets
from collections.abc import Iterator
from itertools import chain
from typing import Protocol

from . import checks
from .batches import Batches
from .checks import Array
from .errors import OutOfRange
from .windows import Pair, Windows

# Windows are gathered many batches at a time, in blocks that stay in the processor's cache.
BLOCK_TOKENS = 1 << 15


class Dataset(Protocol):
    """Windows, Sequences, Instructions, or anything else with these two methods."""

    def __len__(self) -> int: ...

    def batch(self, indices: Array) -> Pair: ...


class Loader:
    """Yields (inputs, targets) as int64 arrays, in the order that PyTorch's DataLoader would.

    With `rank` and `world_size` it yields one process's shard, as DistributedSampler would.
    `epoch` is the number of the next pass, and `seed` the seed in use, given or picked.
    """

    def __init__(
        self,
        dataset: Dataset,
        batch_size: int,
        shuffle: bool = False,
        seed: int | None = None,
        drop_last: bool = False,
        rank: int | None = None,
        world_size: int | None = None,
    ) -> None:
        self.dataset = dataset
        self.batch_size = batch_size
        self.shuffle = checks.flag("shuffle", shuffle)
        self.drop_last = drop_last
        self.rank, self.world_size = rank, world_size
        if shuffle and seed is None:
            # Ranks that each picked their own seed would overlap.
            seed = secrets.randbits(32) if world_size is None else 0
        self.seed = None if seed is None else checks.integer("seed", seed)
        self.set_epoch(0)

    def set_epoch(self, epoch: int, batch: int = 0) -> None:
        """Make the next pass that epoch. To resume, give the number of batches already done."""
        batch = checks.integer("batch", batch)
        count = len(self._batches(epoch))
        if not 0 <= batch <= count:
            raise OutOfRange(f"cannot resume at batch {batch}: an epoch has {count}")
        self.epoch, self._first_batch = epoch, batch

    def __len__(self) -> int:
        return len(self._batches(0))

    def __iter__(self) -> Iterator[Pair]:
        batches, first_batch = self._batches(self.epoch), self._first_batch
        self.epoch, self._first_batch = self.epoch + 1, 0
        if not isinstance(self.dataset, Windows):
            return map(self.dataset.batch, batches.blocks(1, first_batch))
        per_block = max(1, BLOCK_TOKENS // (int(self.batch_size) * self.dataset.max_length))
        blocks = map(self.dataset.batch, batches.blocks(per_block, first_batch))
        return chain.from_iterable(map(self._cut, blocks))

    def _cut(self, block: Pair) -> Iterator[Pair]:
        inputs, targets = block
        if len(inputs) <= self.batch_size:
            return iter([block])
        full = len(inputs) - len(inputs) % self.batch_size
        shape = (-1, self.batch_size, inputs.shape[1])
        whole = zip(inputs[:full].reshape(shape), targets[:full].reshape(shape), strict=True)
        return chain(whole, [(inputs[full:], targets[full:])] if full < len(inputs) else [])

    def _batches(self, epoch: int) -> Batches:
        seed = self.seed if self.shuffle else None
        count = len(self.dataset)
        return Batches(
            count, self.batch_size, self.drop_last, seed, epoch, self.rank, self.world_size
        )
