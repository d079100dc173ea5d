"""One number for each row, by which the same row is known in another batch."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..recording import IGNORED

Keys = NDArray[np.uint64]


def row_keys(fields: Mapping[str, NDArray[Any]]) -> Keys:
    """A hash of each row's inputs. Padding is left out, as it depends on the row's neighbours."""
    ids = fields["input_ids"].view(np.uint64) + np.uint64(1)
    weights = _weights(ids.shape[1].bit_length())[: ids.shape[1]]
    real = _real_tokens(fields)
    if real is None or real.all():
        return np.asarray(ids @ weights)
    places = np.maximum(real.cumsum(axis=1) - 1, 0)
    return np.asarray((ids * weights[places] * real).sum(axis=1, dtype=np.uint64))


def joined(keys: list[Keys]) -> Keys:
    return np.concatenate([np.empty(0, np.uint64), *keys])


def _real_tokens(fields: Mapping[str, NDArray[Any]]) -> NDArray[np.bool_] | None:
    """With no attention mask, padding is whatever follows the last scored target."""
    if "attention_mask" in fields:
        return np.asarray(fields["attention_mask"] != 0)
    targets = fields.get("targets", fields.get("labels"))
    if targets is None or not targets.size:
        return None
    scored = targets != IGNORED
    if "loss_mask" in fields:
        scored &= fields["loss_mask"] != 0
    width = scored.shape[1]
    lengths = width - scored[:, ::-1].argmax(axis=1)
    return None if lengths.min() == width else np.arange(width) < lengths[:, None]


@cache
def _weights(bits: int) -> Keys:
    """SplitMix64 of each column's number. Recordings hold keys, so this may never change."""
    mixed = np.arange(1, 2**bits + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed | np.uint64(1)
