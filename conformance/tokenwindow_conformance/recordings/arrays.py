"""Turns a batch of tensors, NumPy arrays or lists into plain bytes, without importing either."""

from __future__ import annotations

import json
import math
import sys
from array import array
from collections.abc import Mapping
from itertools import chain
from typing import Any, NamedTuple

from ..errors import CannotRun

MASKS = ("attention_mask", "loss_mask")
ROW_KEYS = ("input_ids", "labels", "targets", "position_ids", *MASKS)
# Each type's name in NumPy and PyTorch, and its code in the `array` module.
TYPECODES = {"int8": "b", "int32": "i", "int64": "q", "float64": "d"}
JSON = "json"


class Array(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    data: bytes


def batch_arrays(batch: Any) -> dict[str, Array]:
    """Every key of a batch. Those in ROW_KEYS become whole numbers, in rows by columns."""
    given = _named(batch)
    inputs = _rows("input_ids", given["input_ids"])
    if len(inputs.shape) != 2:
        raise CannotRun(f"input_ids has {len(inputs.shape)} dimensions, and rows have 1 or 2")
    arrays = {"input_ids": inputs}
    for key, value in given.items():
        if key not in ROW_KEYS:
            arrays[key] = _anything(value)
        elif key != "input_ids":
            rows = _rows(key, value)
            if key in ("attention_mask", "position_ids") and len(rows.shape) > 2:
                arrays[f"{key}_{len(rows.shape)}d"] = rows
            elif key == "position_ids" and rows.shape == (1, inputs.shape[1]):
                arrays[key] = Array(rows.dtype, inputs.shape, rows.data * inputs.shape[0])
            elif rows.shape == inputs.shape:
                arrays[key] = rows
            else:
                raise CannotRun(f"{key} is {_size(rows)}, but input_ids is {_size(inputs)}")
    return arrays


def _size(rows: Array) -> str:
    return " x ".join(map(str, rows.shape))


def _named(batch: Any) -> dict[str, Any]:
    if isinstance(batch, Mapping):
        given = {str(key): value for key, value in batch.items() if value is not None}
        if "input_ids" not in given:
            raise CannotRun(f"a batch has no input_ids: its keys are {list(given)[:10]}")
        return given
    if hasattr(batch, "shape"):
        return {"input_ids": batch}
    if isinstance(batch, (list, tuple)):
        if all(isinstance(item, int) for item in batch):
            return {"input_ids": batch}
        if len(batch) == 2 and not isinstance(batch[0], (Mapping, str)):
            return {"input_ids": batch[0], "targets": batch[1]}
    size = f" of {len(batch):,} items" if isinstance(batch, (list, tuple)) else ""
    raise CannotRun(
        "a batch is a pair of inputs and targets, or a mapping with input_ids, "
        f"and this is a {type(batch).__name__}{size}"
    )


def _rows(key: str, value: Any) -> Array:
    try:
        rows = _numbers(value, allow_booleans=key in MASKS)
    except (TypeError, OverflowError, ValueError) as error:
        raise CannotRun(f"{key} {error}") from None
    if not rows.shape:
        raise CannotRun(f"{key} is one number, and not a row of them")
    if rows.dtype == "float64" and len(rows.shape) <= 2:
        weights = array("d", rows.data)
        if key not in MASKS or not all(0 <= weight < 2**31 for weight in weights):
            odd = next((weight for weight in weights if weight % 1 != 0), weights[0])
            raise CannotRun(f"{key} holds {odd}, which is not an integer")
        rows = Array("int32", rows.shape, array("i", map(math.ceil, weights)).tobytes())
    return rows._replace(shape=(1, *rows.shape)) if len(rows.shape) == 1 else rows


def _anything(value: Any) -> Array:
    try:
        return _numbers(value, allow_booleans=True)
    except (TypeError, OverflowError, ValueError):
        return Array(JSON, (), json.dumps(value, default=_plain, skipkeys=True).encode())


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else type(value).__name__


def _narrowest(least: int, most: int) -> str:
    for bits in (8, 32, 64):
        if -(2 ** (bits - 1)) <= least and most < 2 ** (bits - 1):
            return f"int{bits}"
    raise OverflowError("holds a number that does not fit in 64 bits")


def _numbers(value: Any, allow_booleans: bool) -> Array:
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor) and value.numel():
        return _from_tensor(torch, value)
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    if kind in ("b", "i", "u", "f") and value.size:
        dtype = "float64" if kind == "f" else _narrowest(int(value.min()), int(value.max()))
        return Array(dtype, tuple(value.shape), value.astype(dtype).tobytes())
    return _from_lists(value, allow_booleans)


def _from_tensor(torch: Any, tensor: Any) -> Array:
    tensor, dtype = tensor.detach().cpu(), "float64"
    if not tensor.is_floating_point():
        tensor = tensor.long()
        dtype = _narrowest(int(tensor.min()), int(tensor.max()))
    data = bytearray(tensor.numel() * array(TYPECODES[dtype]).itemsize)
    torch.frombuffer(data, dtype=getattr(torch, dtype)).copy_(tensor.reshape(-1))
    return Array(dtype, tuple(tensor.shape), bytes(data))


def _from_lists(value: Any, allow_booleans: bool) -> Array:
    shape: list[int] = []
    items = [value]
    while items:
        kinds = set(map(type, items))
        if any(hasattr(kind, "tolist") for kind in kinds):
            items = [item.tolist() if hasattr(item, "tolist") else item for item in items]
            kinds = set(map(type, items))
        if not all(issubclass(kind, (list, tuple, range)) for kind in kinds):
            break
        lengths = set(map(len, items))
        if len(lengths) > 1:
            raise ValueError(f"is ragged: its rows have {min(lengths)} to {max(lengths)} items")
        shape.append(lengths.pop())
        items = list(chain.from_iterable(items))
    if not items:
        return Array("int8", tuple(shape), b"")
    allowed = {int, float, bool} if allow_booleans else {int, float}
    if not kinds <= allowed:
        odd = next(item for item in items if type(item) not in allowed)
        raise TypeError(f"holds {odd!r:.40}, which is not an integer")
    dtype = "float64" if float in kinds else _narrowest(min(items), max(items))
    return Array(dtype, tuple(shape), array(TYPECODES[dtype], items).tobytes())
