"""The loader: a dataset's rows, batch by batch, an epoch to a pass (B4 to B7)."""

import secrets
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, compress
from operator import length_hint
from types import EllipsisType
from typing import Any, Protocol

from . import checks
from .batches import Batches
from .checks import Array
from .errors import InvalidArgument, OutOfRange
from .loader_state import STATE_FORMAT, checked_seed
from .windows import BLOCK_TOKENS, Pair, Windows


class Dataset(Protocol):
    """Windows, Rows, Sequences, Instructions, or anything else with these two methods."""

    def __len__(self) -> int: ...

    def batch(self, indices: Array) -> Pair: ...


@dataclass
class _Pass:
    epoch: int
    batches: int
    remaining: Iterator[int]  # counts down as batches are handed over
    ended: bool = False

    def end(self) -> Iterator[Any]:
        self.ended = True
        yield from ()


class Loader:
    """Yields (inputs, targets) as int64 arrays, in the order that PyTorch's DataLoader would (S3).

    With `rank` and `world_size` it yields one process's shard, as DistributedSampler would. In a
    distributed run it needs them, or `shard=False` to give this process every row.
    `epoch` is the number of the next pass, and `seed` the seed in use, given or picked.
    For a checkpoint, save `state_dict()`: a pickle is for a worker, not for storage.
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
        pad_shards: bool = True,
        shard: bool = True,
    ) -> None:
        self.dataset = dataset
        self.batch_size = checks.size("batch_size", batch_size)
        self.shuffle = checks.flag("shuffle", shuffle)
        self.drop_last = checks.flag("drop_last", drop_last)
        self.pad_shards = checks.flag("pad_shards", pad_shards)
        sharded = rank is not None or world_size is not None
        self._lacks_rank = checks.flag("shard", shard) and not sharded
        if sharded and not shard:
            raise InvalidArgument("give rank and world_size, or shard=False, but not both")
        self.rank, self.world_size = rank, world_size
        if sharded:
            self.rank, self.world_size = checks.shard(rank, world_size)
        if shuffle and seed is None:
            # Ranks that each picked their own seed would overlap.
            seed = 0 if sharded else secrets.randbits(32)
        self.seed = None if seed is None else checks.integer("seed", seed)
        self.epoch = self._first_batch = 0
        self.set_epoch(0)

    def set_epoch(self, epoch: int, batch: int | EllipsisType = ...) -> None:
        """Make the next pass that epoch. To resume, give the number of batches already done.

        Without that number, a restored position is kept if it lies in this epoch.
        """
        if batch is ...:
            batch = self._first_batch if checks.integer("epoch", epoch) == self.epoch else 0
        batch = checks.integer("batch", batch)
        count = len(self._batches(epoch))
        if not 0 <= batch <= count:
            raise OutOfRange(f"cannot resume at batch {batch}: an epoch has {count}")
        self.epoch, self._first_batch = int(epoch), batch
        self._pass: _Pass | None = None

    def state_dict(self) -> dict[str, Any]:
        """Where the loader stands, as plain data. Restoring it gives the next batch (B6)."""
        epoch, batch = self.epoch, self._first_batch
        if self._pass and not self._pass.ended:
            epoch, batch = self._pass.epoch, self._pass.batches - length_hint(self._pass.remaining)
        return {
            "format": STATE_FORMAT,
            "epoch": epoch,
            "batch": batch,
            "seed": self.seed if self.shuffle else None,
            "count": len(self.dataset),
            "batch_size": self.batch_size,
            "drop_last": self.drop_last,
            "world_size": self.world_size,
            "pad_shards": self.pad_shards,
        }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Take the state's position and seed, if it is from a loader like this one (B7)."""
        seed = checked_seed(state, self.state_dict())
        self.set_epoch(state["epoch"], state["batch"])
        self.seed = seed

    def __len__(self) -> int:
        return len(self._batches(0))

    def __iter__(self) -> Iterator[Pair]:
        if self._lacks_rank:
            _refuse_several_processes()
        batches = self._batches(self.epoch)
        rows = self._fetch(batches, self._first_batch)
        remaining = iter(range(len(batches) - self._first_batch, 0, -1))
        self._pass = _Pass(self.epoch, len(batches), remaining)
        self.epoch, self._first_batch = self.epoch + 1, 0
        # compress steps `remaining` once for each batch, with no Python code on the way.
        return compress(chain.from_iterable(chain(rows, [self._pass.end()])), remaining)

    def _fetch(self, batches: Batches, first_batch: int) -> Iterable[Iterable[Pair]]:
        """The pass's batches, in groups."""
        if not isinstance(self.dataset, Windows):
            return [map(self.dataset.batch, batches.blocks(1, first_batch))]
        per_block = max(1, BLOCK_TOKENS // (self.batch_size * self.dataset.max_length))
        return map(self._cut, map(self.dataset.batch, batches.blocks(per_block, first_batch)))

    def _cut(self, block: Pair) -> Iterator[Pair]:
        inputs, targets = block
        if len(inputs) <= self.batch_size:
            return iter([block])
        full = len(inputs) - len(inputs) % self.batch_size
        shape = (-1, self.batch_size, inputs.shape[1])
        whole = zip(inputs[:full].reshape(shape), targets[:full].reshape(shape), strict=True)
        return chain(whole, [(inputs[full:], targets[full:])]) if full < len(inputs) else whole

    def _batches(self, epoch: int) -> Batches:
        seed = self.seed if self.shuffle else None
        shard = self.rank, self.world_size, self.pad_shards
        return Batches(len(self.dataset), self.batch_size, self.drop_last, seed, epoch, *shard)


def _refuse_several_processes() -> None:
    """accelerate's `prepare` shards only a DataLoader, and hands anything else back in silence."""
    group = sys.modules.get("torch.distributed")
    if group and group.is_available() and group.is_initialized() and group.get_world_size() > 1:
        raise InvalidArgument(
            f"this loader has no rank, so each of the {group.get_world_size()} processes would get "
            "every row. Give it rank and world_size (in accelerate, process_index and "
            "num_processes), or shard=False if that is what you want"
        )
