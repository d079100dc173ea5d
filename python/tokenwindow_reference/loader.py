"""The loader: a dataset's rows, batch by batch, an epoch to a pass (B4)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from .batches import Batches
from .windows import Batch


class Dataset(Protocol):
    def __len__(self) -> int: ...

    def batch(self, indices: list[int]) -> Batch: ...


@dataclass
class Loader:
    dataset: Dataset
    batch_size: int
    shuffle: bool = False
    seed: int = 0
    drop_last: bool = False
    rank: int | None = None
    world_size: int | None = None
    epoch: int = 0

    def __iter__(self) -> Iterator[Batch]:
        batches = Batches(
            len(self.dataset),
            self.batch_size,
            self.drop_last,
            self.seed if self.shuffle else None,
            self.epoch,
            self.rank,
            self.world_size,
        )
        self.epoch += 1
        return map(self.dataset.batch, batches)
