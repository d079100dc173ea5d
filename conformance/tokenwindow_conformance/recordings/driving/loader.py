"""One face for every kind of loader: an epoch is a series of batches."""

import random
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import CannotRun
from ..reading import batch_fields
from .facts import Settings

Fields = dict[str, NDArray[Any]]
ITEMS_HELD = 8  # a bare dataset's batch size
PARTS = ("dataset", "sampler", "batch_sampler")
WORLD_SIZES = ("num_replicas", "world_size", "num_processes")


class Loader:
    def __init__(self, thing: Any, read: Callable[[Any], Any] | None = None) -> None:
        _refuse_unless_loader(thing)
        self._read = read or (lambda item: item)
        self.thing = thing
        self.parts = [thing]
        for part in self.parts:
            inner = (getattr(part, name, None) for name in PARTS)
            self.parts += [
                p for p in inner if p is not None and not any(p is q for q in self.parts)
            ]
        epochs = (getattr(part, "epoch", None) for part in self.parts)
        self.epoch_as_found = next((epoch for epoch in epochs if isinstance(epoch, int)), 0)
        self.gives_items = False  # known once it has given something
        self.is_stateful = all(hasattr(thing, name) for name in ("state_dict", "load_state_dict"))

    @property
    def is_one_pass(self) -> bool:
        """A generator ends for good. A class of the user's own is expected to start again."""
        home = type(self.thing).__module__.partition(".")[0]
        return isinstance(self.thing, Iterator) and home in ("builtins", "itertools", "torch")

    @property
    def is_one_shard(self) -> bool:
        sizes = (getattr(part, name, 1) for part in self.parts for name in WORLD_SIZES)
        return any(isinstance(size, int) and size > 1 for size in sizes)

    def settings(self) -> Settings:
        workers = getattr(self.thing, "num_workers", 0)
        return Settings(
            workers=workers if isinstance(workers, int) else 0,
            draws_at_random=any(map(_draws_at_random, self.parts)),
            has_set_epoch=any(hasattr(part, "set_epoch") for part in self.parts),
            gives_items=self.gives_items,
        )

    def set_epoch(self, epoch: int) -> None:
        """A part with its own `set_epoch` answers for the parts inside it."""
        for part in [self.thing] if hasattr(self.thing, "set_epoch") else self.parts:
            if hasattr(part, "set_epoch"):
                part.set_epoch(epoch)

    def epoch(self, epoch: int) -> Iterator[Fields]:
        """Each batch is copied as it comes, and a dataset's items only once a batch is full."""
        self.set_epoch(epoch)
        stream, is_bare = self._stream(epoch), not hasattr(self.thing, "collate_fn")
        for first in stream:
            self.gives_items = is_bare and _is_one_row(self._read(first))
            if self.gives_items:
                held = [first, *islice(stream, ITEMS_HELD - 1)]
                yield from _stacked([self.fields(item) for item in held])
            else:
                yield self.fields(first)

    def fields(self, item: Any) -> Fields:
        return batch_fields(self._read(item))

    def _stream(self, epoch: int) -> Iterator[Any]:
        if epoch and self.gives_items and is_indexed(self.thing) and not self.is_stateful:
            count = len(self.thing)
            return map(self.thing.__getitem__, random.Random(epoch).sample(range(count), count))
        return items_of(self.thing)


def is_iterable(thing: object) -> bool:
    return hasattr(type(thing), "__iter__") or hasattr(type(thing), "__getitem__")


def is_indexed(thing: object) -> bool:
    return (
        hasattr(type(thing), "__getitem__")
        and hasattr(type(thing), "__len__")
        and (not any(base.__name__ == "IterableDataset" for base in type(thing).__mro__))
    )


def items_of(thing: Any) -> Iterator[Any]:
    """Left to itself, Python would index a dataset until it raised, and not up to its length."""
    if is_indexed(thing) and not hasattr(type(thing), "__iter__"):
        return map(thing.__getitem__, range(len(thing)))
    return chain(thing)  # a second `iter` of this cannot restart a loader that is its own iterator


def _is_one_row(item: Any) -> bool:
    if isinstance(item, Mapping):
        item = item.get("input_ids")
    elif isinstance(item, list | tuple) and item and np.ndim(item[0]):
        item = item[0]
    if isinstance(item, list | tuple):
        return not item or not np.ndim(item[0])
    return getattr(item, "ndim", 0) == 1


def _stacked(rows: list[Fields]) -> list[Fields]:
    """One batch if the items are alike, and else one for each, since padding is not ours to add."""
    layouts = [{key: (value.shape, value.dtype.kind) for key, value in row.items()} for row in rows]
    if any(layout != layouts[0] for layout in layouts):
        return rows
    return [{key: np.vstack([row[key] for row in rows]) for key in rows[0]}]


def _draws_at_random(sampler: object) -> bool:
    """As PyTorch's RandomSampler and WeightedRandomSampler say it."""
    replacement = getattr(sampler, "replacement", None)
    if not isinstance(replacement, bool):
        return False
    draws = hasattr(sampler, "weights") or getattr(sampler, "_num_samples", None) is not None
    return replacement or draws


def _refuse_unless_loader(thing: Any) -> None:
    kind = type(thing).__name__
    if isinstance(thing, Mapping) and "input_ids" not in thing:
        raise CannotRun(f"it is a {kind} of {list(thing)[:5]}: give the one that holds the rows")
    is_pair = isinstance(thing, tuple) and len(thing) == 2 and hasattr(thing[0], "ndim")
    if is_pair or isinstance(thing, Mapping):
        raise CannotRun("it is one batch: give a list of batches, or a function that yields them")
    if isinstance(thing, str | bytes) or not is_iterable(thing):
        raise CannotRun(
            f"it is a {kind}, and not a loader, a dataset, an iterable of batches or a Trainer",
            "if a method gives its batches, write a function that yields them: "
            "`while True: yield loader.next_batch()`",
        )
