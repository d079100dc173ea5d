"""Reads JSON Lines of batches, which a pipeline in any language can write."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import CannotRun
from .arrays import ROW_KEYS
from .recording import TRAINING, VALIDATION
from .writing import MOST_RANKS, Writer

MOST_LINE_CHARACTERS = 2**26
MOST_EPOCHS = 100_000
AN_OBJECT = 'an object such as {"input_ids": [...], "labels": [...]}'
SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), TRAINING),
    **dict.fromkeys(("validation", "val", "valid", "eval", "dev", "test"), VALIDATION),
}


def copy_json_lines(files: list[Path], folder: Path) -> None:
    writers: dict[int, Writer] = {}
    epochs = set()
    if len({file.resolve() for file in files}) < len(files):
        raise CannotRun("the same file is given twice")
    for file in files:
        number = 0
        for number, line in _lines(file):
            try:
                batch = _parse(line)
                rank = _whole_number(batch, "rank", MOST_RANKS)
                epoch, split = _whole_number(batch, "epoch", MOST_EPOCHS), _split(batch)
                if rank not in writers:
                    writers[rank] = Writer(folder, rank)
                writers[rank].batch({key: batch.get(key) for key in ROW_KEYS}, split, epoch)
            except CannotRun as error:
                raise CannotRun(f"{file}, line {number}: {error}") from None
            if split == TRAINING:
                epochs.add(epoch)
        if not number:
            raise CannotRun(f"{file} is empty")
    for writer in writers.values():
        for epoch in sorted(epochs):
            writer.facts(whole_epoch=epoch)
        writer.facts(finished=True)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = iter(lambda: file.readline(MOST_LINE_CHARACTERS + 1), "")
            yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    except UnicodeDecodeError:
        raise CannotRun(f"{path} is not UTF-8 text, so it is not JSON Lines") from None
    except OSError as error:
        raise CannotRun(f"{path}: {error.strerror}") from None


def _parse(line: str) -> dict[str, Any]:
    if len(line) > MOST_LINE_CHARACTERS:
        raise CannotRun(f"it is past the limit of {MOST_LINE_CHARACTERS >> 20} MB for a line")
    if line.lstrip().startswith("["):
        raise CannotRun(f"it is a JSON array, but each line must be {AN_OBJECT}")
    try:
        batch = json.loads(line)
    except json.JSONDecodeError as error:
        if error.pos >= len(line.rstrip()) or not line.endswith("\n"):
            raise CannotRun("it is cut short: each line must be one whole JSON object") from None
        raise CannotRun(f"it is not JSON: {error.msg} at column {error.colno}") from None
    except (ValueError, RecursionError):
        raise CannotRun("it has a number too long or lists too deep to be a batch") from None
    if not isinstance(batch, dict):
        raise CannotRun(f"it is not {AN_OBJECT}")
    batch = {key.lower(): value for key, value in batch.items() if value is not None}
    if "input_ids" not in batch:
        raise CannotRun(f"it has no input_ids: its keys are {list(batch)[:10]}")
    return batch


def _whole_number(batch: dict[str, Any], key: str, limit: int) -> int:
    value = batch.get(key, 0)
    if type(value) is not int or not 0 <= value < limit:
        raise CannotRun(f"{key} is {value!r:.40}, and must be an integer from 0 to {limit - 1:,}")
    return value


def _split(batch: dict[str, Any]) -> str:
    name = str(batch.get("split", TRAINING)).strip()
    if name.lower() not in SPLIT_NAMES:
        raise CannotRun(f"split is {name!r:.40}, and must be 'train' or 'validation'")
    return SPLIT_NAMES[name.lower()]
