"""Instruction data, and collating."""

from types import ModuleType
from typing import Any

from ...protocol.messages import Json
from .shared import call, make_loader, temporary_files, unguarded


@call
def instruction(lib: ModuleType, entry: Json) -> Json:
    return {"prompt": lib.format_prompt(entry), "text": lib.format_entry(entry)}


@call
def entries(lib: ModuleType, hex: str) -> Json:
    with temporary_files(hex) as [path]:
        return {"entries": lib.read_entries(path, **unguarded(lib, check_keys=False))}


@call
def collate(lib: ModuleType, **args: Any) -> Json:
    inputs, targets = lib.collate(**args)
    return {"inputs": inputs, "targets": targets}


@call
def instruction_batches(
    lib: ModuleType, hex: str, ratios: list[float], encoding: str, max_length: Any, **batching: Any
) -> Json:
    parts = lib.split(entries(lib, hex)["entries"], ratios)
    dataset = _dataset(lib, parts[0], encoding, max_length=max_length)
    collated = list(make_loader(lib, dataset, **batching))
    return {
        "sizes": [len(part) for part in parts],
        "widths": [len(inputs[0]) for inputs, _ in collated],
        "first": collated[0] if collated else None,
    }


@call
def template(lib: ModuleType, **args: Any) -> Json:
    return {"prompt": lib.format_prompt(**args), "text": lib.format_entry(**args)}


@call
def mapped_entries(lib: ModuleType, hex: str, keys: Json) -> Json:
    with temporary_files(hex) as [path]:
        return {"entries": lib.read_entries(path, keys, **unguarded(lib, check_keys=False))}


@call
def masked_batch(lib: ModuleType, entries: list[Json], encoding: str, **options: Any) -> Json:
    dataset = _dataset(lib, entries, encoding, **options)
    [(inputs, targets)] = lib.Loader(dataset, len(entries))
    return {"inputs": inputs, "targets": targets}


def _dataset(lib: ModuleType, entries: list[Json], encoding: str, **options: Any) -> Any:
    options |= unguarded(lib, special="allow", unscored="keep", check_keys=False)
    return lib.Instructions(entries, lib.Tokenizer(encoding), **options)
