"""A DataLoader whose position can be saved. Import it from tokenwindow.torch."""

from collections.abc import Iterable
from typing import Any, cast

import torch
from torch.utils.data import DataLoader

from .batches import Batches
from .errors import InvalidArgument
from .loader import Loader


class ResumableLoader(Loader):
    """A Loader's order, shards and state, over a real DataLoader and any dataset with an index.

    `options` go to the DataLoader: `num_workers`, `collate_fn`, `pin_memory` and so on. Its
    workers run ahead, so the position counts the batches handed over, and not those sampled.
    """

    def __init__(
        self,
        dataset: Any,
        batch_size: int,
        shuffle: bool = False,
        seed: int | None = None,
        drop_last: bool = False,
        rank: int | None = None,
        world_size: int | None = None,
        pad_shards: bool = True,
        shard: bool = True,
        **options: Any,
    ) -> None:
        super().__init__(
            dataset, batch_size, shuffle, seed, drop_last, rank, world_size, pad_shards, shard
        )
        if not options.get("in_order", True):
            raise InvalidArgument("with in_order=False, a count of batches is not a position")
        self._options = options

    def _fetch(self, batches: Batches, first_batch: int) -> Iterable[Iterable[Any]]:
        indices = (batch.tolist() for batch in batches.blocks(1, first_batch))
        # With a generator of its own, starting a pass leaves the model's random numbers alone.
        generator = torch.Generator().manual_seed(
            hash((self.seed or 0, self.epoch, self.rank or 0))
        )
        dataset, options = cast(Any, self.dataset), {"generator": generator, **self._options}
        return [DataLoader(dataset, batch_sampler=indices, **options)]
