"""A recording as its readers see it, however it was made."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # a recorded command's Python may have no NumPy
    from numpy.typing import NDArray

IGNORED = -100  # a target that adds nothing to the loss
TRAINING, VALIDATION = "train", "validation"
# A loss without gradients that is not known to be validation. Many scripts measure it on
# their training data too, so these rows say nothing about a leak or a repeat.
NO_GRADIENTS = "no-gradients"
SPLITS = (TRAINING, VALIDATION, NO_GRADIENTS)
DEFAULT_STEPS = 20  # of a command. A step is one batch on each rank.


@dataclass(frozen=True)
class Batch:
    """One batch as it was given.

    `fields` always has `input_ids`. That, and any of `labels`, `targets`, `attention_mask`,
    `position_ids` and `loss_mask`, are int64 arrays of one shape: rows by columns. A pair is
    stored as `input_ids` and `targets`. Other keys keep their shape if they hold numbers, and
    are one JSON string if not.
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
    # Ranks whose data ended by itself. The others were stopped, so their counts prove nothing.
    finished_ranks: frozenset[int] = frozenset()
    # JSON Lines do not say whether their last epoch is whole. It is taken to be.
    last_epoch_assumed_whole: bool = False
    tokens: int = 0  # in all of its `input_ids`, for showing progress
    failure: str | None = None  # how a command failed after its first steps: it cannot pass
    # The values that each name was given in `Writer.facts`, with their ranks.
    facts: dict[str, list[tuple[int, Any]]] = field(default_factory=dict)
