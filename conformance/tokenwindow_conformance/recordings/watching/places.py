"""Which place of the batch each prediction was made at, however a script slices its logits.

Shapes alone cannot tell: `logits[:, :-1]` is right and `logits[:, 1:]` is not. So a tensor has a
small double that holds its places, and whatever moves the tensor's rows is done to the double too.
A double has its tensor's shape, but for a size of 1 in place of the features. Places are counted
from 1 through the flattened batch, and 0 is no place.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

RESHAPES = {"view", "view_as", "reshape", "reshape_as", "flatten", "unflatten"}
RESHAPES |= {"squeeze", "unsqueeze"}
MOVES = {"__getitem__", "narrow", "select", "index_select", "split", "tensor_split", "chunk"}
MOVES |= {"unbind", "transpose", "swapaxes", "permute", "movedim", "roll", "flip", "pad"}
JOINS = {"cat", "concat", "concatenate", "stack"}


class Places:
    def __init__(self, batch_shape: tuple[int, ...]) -> None:
        rows, columns = batch_shape if len(batch_shape) == 2 else (1, *batch_shape)
        self.unmoved = torch.arange(1, rows * columns + 1, device="cpu").view(rows, columns, 1)
        self._by_shape: dict[tuple[int, ...], Tensor] = {(rows, columns): self.unmoved}
        self._by_shape.setdefault(batch_shape, self.unmoved.view(*batch_shape, 1))
        self._moved: dict[int, tuple[weakref.ref[Tensor], Tensor]] = {}

    def of(self, tensor: Tensor) -> Tensor | None:
        moved = self._moved.get(id(tensor))
        if moved and moved[0]() is tensor:
            return moved[1]
        return self._by_shape.get(tensor.shape[:-1]) if tensor.is_floating_point() else None

    def follow(
        self, function: Callable[..., Any], args: Any, kwargs: dict[str, Any], result: Any
    ) -> None:
        """Gives the result of one PyTorch call its places."""
        name = function.__name__
        if name in RESHAPES:
            source = self.of(args[0])
            keeps_features = result.shape[-1:] == args[0].shape[-1:]
            if source is not None and source.shape[-1] == 1 and keeps_features:
                self._set(result, source.reshape(*result.shape[:-1], 1))
        elif name in MOVES or name in JOINS:
            self._repeat(function, args, kwargs, result)
        elif any(id(argument) in self._moved for argument in args):
            self._inherit(args, result[0] if isinstance(result, tuple) and result else result)

    def _repeat(
        self, function: Callable[..., Any], args: Any, kwargs: dict[str, Any], result: Any
    ) -> None:
        sources = args[0] if function.__name__ in JOINS else args[:1]
        doubles = [self.of(source) for source in sources]
        if all(double is None for double in doubles):
            return
        filled = [
            self.unmoved.new_zeros(*source.shape[:-1], 1) if double is None else double
            for source, double in zip(sources, doubles)  # noqa: B905 (Python 3.9 may run this)
        ]
        first = filled if function.__name__ in JOINS else filled[0]
        try:
            moved = function(first, *_on_cpu(args[1:]), **{k: _on_cpu(kwargs[k]) for k in kwargs})
        except (IndexError, RuntimeError):  # it moved features, and not places
            return
        pairs = zip(result, moved) if isinstance(result, tuple) else [(result, moved)]  # noqa: B905
        for tensor, double in pairs:
            sizes = [small for small, full in zip(double.shape, tensor.shape) if small != full]  # noqa: B905
            if sizes == [1]:
                self._set(tensor, double)

    def _inherit(self, args: Any, result: Any) -> None:
        """Any other call works on each place's features, and leaves them where they were."""
        if not isinstance(result, Tensor) or not result.is_floating_point():
            return
        doubles = []
        for source in args:
            if isinstance(source, Tensor) and source.shape[:-1] == result.shape[:-1]:
                double = self.of(source)
                if double is not None and double.shape[-1] in (1, result.shape[-1]):
                    doubles.append(double)
        if not doubles:
            return
        agree = all(other is doubles[0] or other.equal(doubles[0]) for other in doubles)
        # A model that mixes a place with its neighbours still predicts at that place.
        self._set(
            result, doubles[0] if agree else self._by_shape.get(result.shape[:-1], doubles[0])
        )

    def _set(self, tensor: Tensor, double: Tensor) -> None:
        if double.shape == self.unmoved.shape and double.equal(self.unmoved):
            self._moved.pop(id(tensor), None)
        else:
            self._moved[id(tensor)] = (weakref.ref(tensor), double)


def _on_cpu(value: Any) -> Any:
    if isinstance(value, (tuple, list)):
        return type(value)(map(_on_cpu, value))
    return value.cpu() if isinstance(value, Tensor) else value
