"""A recording's batches in one form, whatever their convention: inputs, and each one's target."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..recordings.recording import IGNORED, Batch
from .findings import Place

Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]
# Where the targets came from. With `inputs` there were none.
Form = Literal["loss", "labels", "targets", "inputs"]
BLOCK_TOKENS = 1 << 17


@dataclass(frozen=True)
class Block:
    """Rows of one width from one split, rank and epoch: enough that NumPy's overhead is lost."""

    first: Batch
    steps: list[int]  # of each row
    rows: list[int]  # each row's number in its batch
    form: Form
    inputs: Ids
    targets: Ids  # what the prediction at each place is compared with; negative for nothing
    attention: Ids | None
    positions: Ids | None

    def place(self, row: int, column: int | None = None) -> Place:
        return Place(self.first.split, self.first.rank, self.steps[row], self.rows[row], column)


def blocks(batches: Iterable[Batch], model_shifts: bool | None) -> Iterator[Block]:
    held: list[Batch] = []
    tokens = 0
    for batch in batches:
        if held and (tokens >= BLOCK_TOKENS or _layout(batch) != _layout(held[0])):
            yield _block(held, model_shifts)
            held, tokens = [], 0
        if batch.fields["input_ids"].size:
            held.append(batch)
            tokens += batch.fields["input_ids"].size
    if held:
        yield _block(held, model_shifts)


def next_of(values: NDArray[Any], last: Any) -> NDArray[Any]:
    """For each place, the value one column to its right."""
    moved = np.empty_like(values)
    moved[:, :-1], moved[:, -1] = values[:, 1:], last
    return moved


def previous_of(values: NDArray[Any], first: Any) -> NDArray[Any]:
    moved = np.empty_like(values)
    moved[:, 1:], moved[:, 0] = values[:, :-1], first
    return moved


def _layout(batch: Batch) -> tuple[Any, ...]:
    width = batch.fields["input_ids"].shape[1]
    return batch.split, batch.rank, batch.epoch, batch.loss_seen, width, batch.fields.keys()


def _block(batches: list[Batch], model_shifts: bool | None) -> Block:
    first = batches[0]

    def stacked(key: str) -> Ids:
        return np.concatenate([batch.fields[key] for batch in batches])

    attention, positions, loss_mask = (
        stacked(key) if key in first.fields else None
        for key in ("attention_mask", "position_ids", "loss_mask")
    )
    inputs = stacked("input_ids")
    form: Form
    if "targets" in first.fields:
        form, targets = "loss" if first.loss_seen else "targets", stacked("targets")
    elif "labels" in first.fields:
        form, targets = "labels", stacked("labels")
    elif loss_mask is not None:
        form, targets = "labels", inputs
    else:
        form, targets = "inputs", np.full_like(inputs, IGNORED)
    if loss_mask is not None:
        targets = np.where(loss_mask != 0, targets, IGNORED)
    if {"labels": model_shifts is not False, "targets": model_shifts}.get(form):
        targets = next_of(targets, IGNORED)
    places = [(b.step, row) for b in batches for row in range(len(b.fields["input_ids"]))]
    steps, rows = map(list, zip(*places, strict=True))
    return Block(first, steps, rows, form, inputs, targets, attention, positions)
