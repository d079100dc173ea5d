"""What a script's DataLoaders tell: where epochs end, and which batches are validation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from torch.utils.data import DataLoader, dataloader

from ..recording import NO_GRADIENTS, VALIDATION
from ..writing import Writer
from .forward import callers

TRAINING_WORDS = {"train", "training", "trn"}
VALIDATION_WORDS = {"val", "valid", "validation", "eval", "dev", "test", "held", "heldout"}


@dataclass(eq=False)
class Pass:
    """One iteration over a DataLoader."""

    dataset: Any
    sampler: Any  # a loader and accelerate's wrapper of it share this
    length: int | None
    given: int = 0
    trained: int = 0
    ended: bool = False
    last_batch: Any = None

    def is_spent(self) -> bool:
        return (self.ended or self.given == self.length) and self.trained == self.given


class Loaders:
    def __init__(self) -> None:
        self.latest: Pass | None = None  # the last to give a batch, until a forward pass takes it
        self.empty: list[Pass] = []
        passes: WeakKeyDictionary[Any, Pass] = WeakKeyDictionary()
        iterator: Any = dataloader._BaseDataLoaderIter
        reset, advance = iterator._reset, iterator.__next__

        def watched_reset(it: Any, *args: Any, **kwargs: Any) -> Any:
            passes.pop(it, None)  # persistent workers use one iterator for every epoch
            return reset(it, *args, **kwargs)

        def watched_next(it: Any) -> Any:
            if it not in passes:
                passes[it] = Pass(it._dataset, it._index_sampler, _length(it._index_sampler))
            current = passes[it]
            try:
                current.last_batch = advance(it)
            except StopIteration:
                if not current.given and not current.ended:
                    self.empty.append(current)
                current.ended = True
                raise
            current.given += 1
            self.latest = current
            return current.last_batch

        iterator._reset, iterator.__next__ = watched_reset, watched_next


class Epochs:
    """An epoch is a pass over the training loader, and is whole if each batch was used once."""

    def __init__(self, writer: Writer) -> None:
        self.writer, self.number = writer, 0
        self.current: Pass | None = None
        self.regular = True  # until batches are skipped, split up, or drawn from several datasets

    def enter(self, new: Pass | None) -> None:
        if new and self.current and new is not self.current:
            if new.dataset is self.current.dataset:
                self.regular = self.end()
                self.number += 1
            else:
                self.regular = False
        self.current = new or self.current

    def end(self) -> bool:
        whole = self.regular and self.current is not None and self.current.is_spent()
        if whole:
            self.writer.facts(whole_epoch=self.number)
        return whole


def split_without_gradients(source: Pass | None) -> str:
    """Validation only if the script itself calls it so, since many also score training data."""
    words = _words(_names(source)) if source else set()
    if not words & (TRAINING_WORDS | VALIDATION_WORDS):
        frames = (frame for frame in callers() if frame.f_code.co_name != "<module>")
        splits = (frame.f_locals.get("split") for frame in frames)
        words = _words([next((split for split in splits if isinstance(split, str)), "")])
    return VALIDATION if words & VALIDATION_WORDS and not words & TRAINING_WORDS else NO_GRADIENTS


def _names(source: Pass) -> Iterator[str]:
    """What the running functions, and the objects that they belong to, call this loader."""
    for frame in callers():
        names = frame.f_locals
        for name, value in (*names.items(), *getattr(names.get("self"), "__dict__", {}).items()):
            if issubclass(type(value), dict):
                loaders = [(f"{name} {key}", item) for key, item in list(dict.items(value))[:8]]
            else:
                loaders = [(name, value)]
            for label, loader in loaders:
                if _gives(loader, source):
                    yield label


def _gives(value: object, source: Pass) -> bool:
    """Whether it is the pass's loader, or an iterable wrapper of that, as Lightning's are."""
    inside = getattr(value, "__dict__", {}).values() if hasattr(type(value), "__iter__") else ()
    loaders = (each for each in (value, *inside) if isinstance(each, DataLoader))
    return any(loader._index_sampler is source.sampler for loader in loaders)


def _words(names: Iterable[str]) -> set[str]:
    return {word.lower() for name in names for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)}


def _length(sampler: Any) -> int | None:
    try:
        return len(sampler)
    except (TypeError, ValueError, NotImplementedError):
        return None
