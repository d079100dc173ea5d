"""Instruction entries: read from a file, and checked (I1, I3, I4)."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from . import checks
from .errors import InvalidArgument
from .strict_json import parse_json
from .text import StrPath, read_text

Entry = Mapping[str, Any]
Keys = Mapping[str, str]
FIELDS = ("instruction", "input", "output")
SHAPE = "one JSON array, or one object a line"


def read_entries(path: StrPath, keys: Keys | None = None) -> list[dict[str, str]]:
    """The entries of a JSON array or a JSON Lines file. Entries and lines count from 1.

    `keys` gives the file's own name for a field, as in {"input": "context"}.
    """
    return parse_entries(read_text(path), str(path), keys)


def parse_entries(text: str, source: str, keys: Keys | None = None) -> list[dict[str, str]]:
    keys = {} if keys is None else keys
    if not isinstance(keys, Mapping):
        raise InvalidArgument("keys must map instruction, input or output to the file's keys")
    for field, key in keys.items():
        checks.choice("a field in keys", field, FIELDS)
        checks.string(f"the key for {field}", key)
    entries = [normalised(value, place, keys) for place, value in raw_entries(text, source)]
    if not entries:
        raise InvalidArgument(f"{source} has no entries")
    return entries


def raw_entries(text: str, source: str) -> Iterator[tuple[str, Any]]:
    """Each entry's place, and its value as the file has it."""
    if text.lstrip(" \t\n")[:1] == "[":
        for number, value in enumerate(parse_json(text, source, 1, SHAPE), 1):
            yield f"{source}, entry {number}", value
    else:
        for number, line in enumerate(text.split("\n"), 1):  # splitlines() would cut at U+2028
            if line.strip(" \t"):
                yield f"{source}, line {number}", parse_json(line, source, number, SHAPE)


def checked_entries(entries: Sequence[Entry]) -> list[dict[str, str]]:
    return [normalised(entry, f"entry {number}") for number, entry in enumerate(entries, 1)]


def normalised(
    entry: Any, place: str, keys: Keys | None = None, optional: Sequence[str] = ("input",)
) -> dict[str, str]:
    if not isinstance(entry, Mapping):
        raise InvalidArgument(f"{place} must be an object with an instruction and an output")
    fields = {}
    for field in FIELDS:
        key = keys.get(field, field) if keys else field
        value = entry.get(key)
        if value is None and field not in optional:
            raise InvalidArgument(f'{place}: "{key}" is missing or null')
        fields[field] = "" if value is None else checks.string(f'{place}: "{key}"', value)
    return fields
