"""One forward pass: the IDs that went in, and the targets that its predictions were held to."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any

import torch
from torch import Tensor

from ..recording import IGNORED
from .places import Places

ARGUMENTS = ("attention_mask", "position_ids", "labels", "token_type_ids")


@dataclass
class Comparison:
    """One call of a loss. Its gradient shows which of its targets the model really learns from."""

    places: Tensor
    targets: Tensor
    per_token: bool  # the script reduces it, and may mask it first
    learned: Tensor | None = None

    def hear(self, gradient: Tensor | None) -> None:
        if gradient is not None:
            learned = (gradient != 0).reshape(-1).cpu()
            self.learned = learned if self.learned is None else self.learned | learned


class Forward:
    def __init__(
        self, ids: Tensor, table: Tensor, arguments: dict[str, Tensor], training_mode: bool
    ) -> None:
        self.ids = ids.detach().to("cpu", torch.long, copy=True)
        self.table, self.embedding_size = id(table), len(table)
        self.with_gradients, self.training_mode = torch.is_grad_enabled(), training_mode
        self.arguments = {
            key: value.detach().to("cpu", copy=True)
            for key, value in arguments.items()
            if key != "token_type_ids" and value.shape in (ids.shape, (1, ids.shape[-1]))
        }
        self.places = Places(tuple(ids.shape))
        self.comparisons: list[Comparison] = []
        self.met_a_loss = self.trained = self.time_first = False
        self.out_of_range = bool(((self.ids < 0) | (self.ids >= len(table))).any())

    def is_of_positions(self) -> bool:
        following, steps = self.ids[..., 1:], self.ids.diff()
        return bool((self.ids[..., 0] == 0).all() and ((steps == 1) | (following == 0)).all())

    def hear(self, _: Tensor | None) -> None:
        self.trained = True

    def targets(self) -> Tensor | None:
        """What the loss compared with the prediction at each place, if that is known."""
        learned = [each for each in self.comparisons if each.learned is not None]
        # With no gradient to go by, only a loss that was reduced at once can be read.
        comparisons = learned or self.comparisons
        if not comparisons or (not learned and any(each.per_token for each in comparisons)):
            return None
        targets = torch.full((self.ids.numel() + 1,), IGNORED, device="cpu")
        for each in reversed(comparisons):  # an extra head's loss follows the main one
            scored = (each.targets != IGNORED) & (True if each.learned is None else each.learned)
            places, wanted = each.places[scored], each.targets[scored]
            if not learned and ((targets[places] != IGNORED) & (targets[places] != wanted)).any():
                return None
            targets[places] = wanted
        return targets[1:].view(self.ids.shape)

    def batch(self) -> dict[str, Tensor]:
        batch = {"input_ids": self.ids, **self.arguments}
        targets = self.targets()
        if targets is not None or (self.comparisons and not self.trained):
            batch.pop("labels", None)
        if targets is not None:
            batch["targets"] = targets
        if self.time_first:
            return {key: rows.T for key, rows in batch.items() if rows.shape == self.ids.shape}
        return {
            key: rows.expand(self.ids.shape)
            for key, rows in batch.items()
            if rows.ndim <= self.ids.ndim
        }

    def scores_its_labels(self) -> bool:
        """Whether the loss did just what a transformers model does with `labels`."""
        targets, labels = self.targets(), self.arguments.get("labels")
        if targets is None or labels is None:
            return labels is not None
        return bool(targets[..., :-1].equal(labels[..., 1:].long()))


def model_call() -> tuple[dict[str, Tensor], bool]:
    """What the running model was called with, and whether it is in training mode.

    An outer call counts before an inner one.
    """
    found, training = {}, True
    for frame in callers():
        if frame.f_code.co_name in ("forward", "_call_impl"):
            names = frame.f_locals
            keywords: Any = names.get("kwargs")
            given = {**keywords, **names} if isinstance(keywords, dict) else names
            found.update({k: given[k] for k in ARGUMENTS if isinstance(given.get(k), Tensor)})
            training = getattr(names.get("self"), "training", training)
    return found, training


def callers() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back
