"""A recording as its readers see it, however it was made."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

IGNORED = -100  # a target that adds nothing to the loss
TRAINING, VALIDATION = "train", "validation"


@dataclass(frozen=True)
class Batch:
    """One batch as it was given.

    `fields` always has `input_ids`. That, and any of `labels`, `targets`, `attention_mask`,
    `position_ids` and `loss_mask`, are integer arrays of one shape: rows by columns. A pair is
    stored as `input_ids` and `targets`. Other keys are kept as they came.
    """

    fields: dict[str, NDArray[Any]]
    step: int = 0  # counted from 0 in its rank and split
    rank: int = 0
    epoch: int = 0
    split: str = TRAINING
    # `targets[row, at]` is then what the loss compared with the prediction at that place.
    loss_seen: bool = False


@dataclass
class Recording:
    name: str  # what a report calls it
    batches: Callable[[], Iterator[Batch]]  # each call reads from the start, a rank at a time
    ranks: int = 1
    whole_epochs: frozenset[int] = frozenset()  # those that every rank is known to have finished
    embedding_size: int | None = None
    tokenizer: Path | None = None  # a folder that holds the run's own tokenizer
    not_checked: list[str] = field(default_factory=list)  # what the way in could not see
