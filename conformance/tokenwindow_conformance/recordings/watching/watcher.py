"""Sees each forward pass of a language model, from its embedding to its loss."""

from __future__ import annotations

import inspect
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import wraps
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from ..recording import IGNORED
from .forward import Comparison, Forward, model_call

LOSSES = {
    name: inspect.signature(getattr(functional, name)) for name in ("cross_entropy", "nll_loss")
}
GATHERS = ("gather", "take_along_dim")
RECURRENT = ("lstm", "gru", "rnn_tanh", "rnn_relu")


class Watcher(TorchFunctionMode):
    """It is on PyTorch's stack of modes only from an embedding until `rest`, to cost little."""

    def __init__(
        self, began: Callable[[Forward], None], compared: Callable[[Forward, Any], None]
    ) -> None:
        super().__init__()
        self.began, self.compared = began, compared
        self.forward: Forward | None = None
        self.paused = False
        self._thread: int | None = None  # the one whose stack it is on
        self._hooked = False

    def install(self) -> ExitStack:
        """Closing the result puts PyTorch back as it was."""
        embedding, apply = functional.embedding, vars(torch.autograd.Function)["apply"]

        @wraps(embedding)
        def watched_embedding(input: Tensor, weight: Tensor, *args: Any, **kwargs: Any) -> Any:
            if self.paused or self._thread not in (None, threading.get_ident()):
                return embedding(input, weight, *args, **kwargs)
            self._leave()
            self._embedded(input, weight)
            result = embedding(input, weight, *args, **kwargs)
            if self.forward:
                self._thread = threading.get_ident()
                self.__enter__()
            return result

        def watched_apply(cls: Any, *args: Any, **kwargs: Any) -> Any:
            result = apply.__func__(cls, *args, **kwargs)
            if self.forward and self._thread == threading.get_ident():
                self._fused(self.forward, args, result)
            return result

        undo = ExitStack()
        for owner, name, old, new in (
            (functional, "embedding", embedding, watched_embedding),
            (torch.autograd.Function, "apply", apply, classmethod(watched_apply)),
        ):
            setattr(owner, name, new)
            undo.callback(setattr, owner, name, old)
        undo.callback(self.rest)
        return undo

    def rest(self) -> None:
        self._leave()
        self.forward = None

    def _leave(self) -> None:
        if self._thread == threading.get_ident():
            stack = torch.overrides._get_current_function_mode_stack()
            for _ in stack:
                torch.overrides._pop_mode()
            for mode in stack:
                if mode is not self:
                    torch.overrides._push_mode(mode)
            self._thread = None

    def _embedded(self, ids: Tensor, table: Tensor) -> None:
        if ids.ndim not in (1, 2) or not ids.numel() or ids.is_meta or ids.is_nested:
            return
        last = self.forward
        is_open = last and not last.met_a_loss and last.with_gradients == torch.is_grad_enabled()
        # A model's other tables, as of positions, may be larger and may come first.
        if last and is_open and id(table) != last.table and not last.is_of_positions():
            return
        arguments, training_mode = model_call()
        types = arguments.get("token_type_ids")
        if last and types is not None and types.data_ptr() == ids.data_ptr():
            return
        if last and is_open and last.is_of_positions():
            last.arguments.clear()  # with no labels and no loss, it is not taken for a batch
        forward = Forward(ids, table, arguments, training_mode)
        self.forward, self._hooked = forward, False
        self.began(forward)

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs, forward = kwargs or {}, self.forward
        name = getattr(function, "__name__", "")
        if forward is None or name == "__get__":
            return function(*args, **kwargs)
        if name in LOSSES:
            return self._loss(forward, function, LOSSES[name].bind(*args, **kwargs))
        result = function(*args, **kwargs)
        # An exotic tensor or call only loses its places: it must not end the user's run.
        with suppress(Exception):
            self._follow(forward, function, args, kwargs, result)
        return result

    def _follow(self, forward: Forward, function: Any, args: Any, kwargs: Any, result: Any) -> None:
        name = function.__name__
        if not self._hooked and isinstance(result, Tensor) and result.grad_fn:
            result.register_hook(forward.hear)
            self._hooked = True
        if name in GATHERS and result.shape == (*args[0].shape[:-1], 1):
            index = next(a for a in (*args[1:], *kwargs.values()) if isinstance(a, Tensor))
            self._listen(forward, self._compare(forward, args[0], -1, index, True), result)
        elif name == "multi_head_attention_forward" or (name in RECURRENT and args[-1] is False):
            # These take time first, so IDs that reach them unmoved have their rows in columns.
            forward.time_first |= forward.places.of(args[0]) is forward.places.unmoved
        forward.places.follow(function, args, kwargs, result)

    def _loss(self, forward: Forward, function: Any, call: inspect.BoundArguments) -> Any:
        call.apply_defaults()
        given, comparison = call.arguments, None
        logits, targets = given["input"], given["target"]
        if logits.ndim > 1 and not targets.is_floating_point():
            targets = targets.long().masked_fill(targets == given["ignore_index"], IGNORED)
            if given["weight"] is not None:
                weights = given["weight"][targets.clamp(0, logits.shape[1] - 1)]
                targets = targets.masked_fill(weights == 0, IGNORED)
            per_token = given["reduction"] == "none" or given["reduce"] is False
            comparison = self._compare(forward, logits, 1, targets, per_token)
        if comparison:
            known = comparison.targets[comparison.targets != IGNORED]
            if ((known < 0) | (known >= logits.shape[1])).any():
                forward.out_of_range, comparison.per_token = True, False
                self.compared(forward, None)
        result = function(*call.args, **call.kwargs)
        self._listen(forward, comparison, result)
        return result

    def _fused(self, forward: Forward, args: Any, result: Any) -> None:
        """A kernel that turns each place's features and one ID into one number is a loss.

        One that returns a total is left alone, since it may shift or mask the IDs itself.
        """
        losses = result[0] if isinstance(result, tuple) and result else result
        if not isinstance(losses, Tensor) or not losses.ndim or not losses.is_floating_point():
            return
        tensors = [argument for argument in args if isinstance(argument, Tensor)]
        features = [each for each in tensors if each.shape[:-1] == losses.shape]
        ids = [each for each in tensors if each.shape == losses.shape and each.dtype == torch.long]
        if features and ids:
            comparison = self._compare(forward, features[0], -1, ids[0], True, fused=True)
            self._listen(forward, comparison, losses)

    def _compare(
        self,
        forward: Forward,
        predictions: Tensor,
        axis: int,
        targets: Tensor,
        per_token: bool,
        fused: bool = False,
    ) -> Comparison | None:
        if not fused and predictions.shape[axis] < forward.embedding_size / 2:
            return None  # it chooses a class or an expert, and not a token
        forward.met_a_loss = True
        places = forward.places.of(predictions)
        if places is None or places.shape[axis] != 1 or places.numel() != targets.numel():
            return None
        flat = targets.detach().reshape(-1).to("cpu", torch.long, copy=True)
        forward.comparisons.append(Comparison(places.reshape(-1), flat, per_token))
        return forward.comparisons[-1]

    def _listen(self, forward: Forward, comparison: Comparison | None, loss: Tensor) -> None:
        if comparison and loss.requires_grad:
            loss.register_hook(comparison.hear)
            loss.register_hook(forward.hear)
            self.compared(forward, loss)
