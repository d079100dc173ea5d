"""Batches in each order, and resuming a loader."""

from itertools import islice
from types import ModuleType
from typing import Any

from ...protocol.messages import Json
from .shared import call, columns, make_loader


@call
def batches(lib: ModuleType, **args: Any) -> Json:
    return {"batches": list(lib.Batches(**args))}


@call
def pipeline(
    lib: ModuleType,
    text: str,
    encoding: str,
    max_length: int,
    stride: int,
    epochs: int,
    **batching: Any,
) -> Json:
    tokens = lib.Tokenizer(encoding).encode(text, "allow")
    dataset = lib.Windows(tokens, max_length, stride)
    loader = make_loader(lib, dataset, **batching)
    passes = columns(batch for _ in range(epochs) for batch in loader)
    return {"token_count": len(tokens), "window_count": len(dataset), **passes}


@call
def shards(lib: ModuleType, **args: Any) -> Json:
    return {"batches": list(lib.Batches(**args))}


@call
def random_starts(lib: ModuleType, **args: Any) -> Json:
    return {"batches": list(lib.random_starts(**args))}


@call
def blocks(lib: ModuleType, tokens: list[int], max_length: int, **dealing: Any) -> Json:
    dataset = lib.Windows(tokens, max_length, max_length)
    return columns(map(dataset.batch, lib.block_indices(len(dataset), **dealing)))


@call
def resume(lib: ModuleType, epoch: int, batch: int, passes: int, **settings: Any) -> Json:
    loader = _index_loader(lib, **settings)
    loader.set_epoch(epoch, batch)
    return _passes(loader, passes)


@call
def checkpoint(lib: ModuleType, epoch: int, batch: int, takes: list[int], **settings: Any) -> Json:
    loader = _index_loader(lib, **settings)
    loader.set_epoch(epoch, batch)
    for count in takes:
        list(islice(loader, count))
    return {"state": loader.state_dict()}


@call
def restore(lib: ModuleType, state: Json, passes: int, **settings: Any) -> Json:
    loader = _index_loader(lib, **settings)
    loader.load_state_dict(state)
    return _passes(loader, passes)


def _index_loader(lib: ModuleType, count: int, **settings: Any) -> Any:
    return make_loader(lib, lib.Windows(list(range(count + 1)), 1, 1), **settings)


def _passes(loader: Any, count: int) -> Json:
    passes = [[[row[0] for row in inputs] for inputs, _ in loader] for _ in range(count)]
    return {"passes": passes}
