"""Instruction entries: read from a file, and checked (I1, I3, I4, I8)."""

from pathlib import Path
from typing import Any

from ..checks import require, require_choice
from ..errors import InvalidArgument
from ..text import read_text
from .strict_json import parse_json

Entry = dict[str, str]

JSON_SPACE = " \t\n"
FIELDS = ("instruction", "input", "output")


def read_entries(path: str | Path, keys: dict[str, str] | None = None) -> list[Entry]:
    keys = {} if keys is None else keys
    require(dict, keys=keys)
    for field, key in keys.items():
        require_choice(FIELDS, field=field)
        require(str, key=key)

    text = read_text(path)
    if text.lstrip(JSON_SPACE).startswith("["):
        values = enumerate(parse_json(text, path), 1)
        entries = [checked(value, f"{path}, entry {number}", keys) for number, value in values]
    else:
        lines = enumerate(text.split("\n"), 1)
        places = {f"{path}, line {n}": line for n, line in lines if line.strip(JSON_SPACE)}
        entries = [checked(parse_json(line, place), place, keys) for place, line in places.items()]
    if not entries:
        raise InvalidArgument(f"{path} holds no entries")
    return entries


def checked(entry: Any, place: str, keys: dict[str, str] | None = None) -> Entry:
    if not isinstance(entry, dict):
        raise InvalidArgument(f"{place} is not an object")
    if keys:
        entry = {field: entry.get(keys.get(field, field)) for field in FIELDS}
    fields: dict[str, Any] = {
        "instruction": entry.get("instruction"),
        "input": "" if entry.get("input") is None else entry["input"],
        "output": entry.get("output"),
    }
    for key, value in fields.items():
        if not isinstance(value, str):
            raise InvalidArgument(f"{place}: {key} must be a string, not {value!r}")
    return fields
