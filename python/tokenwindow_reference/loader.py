"""The loader: a dataset's rows, batch by batch, an epoch to a pass (B4 to B7)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol

from .batches import Batches
from .checks import require
from .errors import InvalidArgument, OutOfRange
from .windows import Batch


class Dataset(Protocol):
    def __len__(self) -> int: ...

    def batch(self, indices: list[int]) -> Batch: ...


@dataclass
class Position:
    epoch: int
    batch: int


@dataclass
class Loader:
    """Each pass is the next epoch, in an order of its own.

    >>> from .windows import Windows
    >>> loader = Loader(Windows([0, 1, 2, 3, 4], 1, 1), batch_size=2, shuffle=True, seed=1)
    >>> for _ in range(2):
    ...     print([inputs for inputs, targets in loader])
    [[[2], [0]], [[1], [3]]]
    [[[0], [2]], [[1], [3]]]
    """

    dataset: Dataset
    batch_size: int
    shuffle: bool = False
    seed: int = 0
    drop_last: bool = False
    rank: int | None = None
    world_size: int | None = None
    epoch: int = 0  # of the next pass
    pad_shards: bool = True

    def __post_init__(self) -> None:
        self.skip = 0  # batches that the next pass leaves out
        self.under_way: Position | None = None

    def __iter__(self) -> Iterator[Batch]:
        batches = islice(self.batches(self.epoch), self.skip, None)
        self.under_way = Position(self.epoch, self.skip)
        self.epoch += 1
        self.skip = 0
        return self.one_pass(batches, self.under_way)

    def one_pass(self, batches: Iterator[list[int]], position: Position) -> Iterator[Batch]:
        for indices in batches:
            position.batch += 1
            yield self.dataset.batch(indices)
        if self.under_way is position:
            self.under_way = None

    def batches(self, epoch: int) -> Batches:
        return Batches(
            len(self.dataset),
            self.batch_size,
            self.drop_last,
            self.seed if self.shuffle else None,
            epoch,
            self.rank,
            self.world_size,
            self.pad_shards,
        )

    def set_epoch(self, epoch: int, batch: int = 0) -> None:
        """Make the next pass that epoch. To resume, give the number of batches already done."""
        require(int, batch=batch)
        count = sum(1 for _ in self.batches(epoch))
        if not 0 <= batch <= count:
            raise OutOfRange(f"cannot resume at batch {batch}: an epoch has {count}")
        self.epoch, self.skip, self.under_way = epoch, batch, None

    def settings(self) -> dict[str, Any]:
        """What two loaders must share for a position to mean the same in both."""
        return {
            "format": 1,
            "count": len(self.dataset),
            "batch_size": self.batch_size,
            "drop_last": self.drop_last,
            "world_size": self.world_size,
            "pad_shards": self.pad_shards,
        }

    def state_dict(self) -> dict[str, Any]:
        """Where the loader stands, as plain data. One that restores it gives the next batch.

        >>> from .windows import Windows
        >>> stopped, resumed = (Loader(Windows([0, 1, 2, 3], 1, 1), batch_size=1) for _ in "ab")
        >>> next(iter(stopped))
        ([[0]], [[1]])
        >>> resumed.load_state_dict(stopped.state_dict())
        >>> list(resumed)
        [([[1]], [[2]]), ([[2]], [[3]])]
        """
        position = self.under_way or Position(self.epoch, self.skip)
        return self.settings() | vars(position) | {"seed": self.seed if self.shuffle else None}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        require(dict, state=state)
        for key, ours in self.state_dict().items():
            if key not in state or type(state[key]) is not type(ours):
                raise InvalidArgument(f"the state needs a {key} like this loader's {ours!r}")
            if key in self.settings() and state[key] != ours:
                raise InvalidArgument(f"the state has {key} {state[key]}, and this loader {ours}")
        self.set_epoch(state["epoch"], state["batch"])
        if self.shuffle:
            self.seed = state["seed"]
