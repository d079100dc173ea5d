"""Instruction entries: read from a file, and checked (I1, I3, I4, I8)."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from . import checks
from .errors import InvalidArgument
from .strict_json import parse_json
from .text import StrPath, read_text

Entry = Mapping[str, Any]
Keys = Mapping[str, str]
FIELDS = ("instruction", "input", "output")
SHAPE = "one JSON array, or one object a line"
NAMES_AN_INPUT = re.compile(r"(input|context)s?([ _]?text)?")


def read_entries(
    path: StrPath, keys: Keys | None = None, check_keys: bool = True
) -> list[dict[str, str]]:
    """The entries of a JSON array or a JSON Lines file. Entries and lines count from 1.

    `keys` gives the file's own name for a field, as in {"input": "context"}. An input may be
    missing, so a slip in its key would drop it in silence. `check_keys` refuses such a file.
    """
    return parse_entries(read_text(path), str(path), keys, check_keys)


def parse_entries(
    text: str, source: str, keys: Keys | None = None, check_keys: bool = True
) -> list[dict[str, str]]:
    keys = {} if keys is None else keys
    if not isinstance(keys, Mapping):
        raise InvalidArgument("keys must map instruction, input or output to the file's keys")
    for field, key in keys.items():
        checks.choice("a field in keys", field, FIELDS)
        checks.string(f"the key for {field}", key)
    entries = _checked(raw_entries(text, source), keys, check_keys)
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


def checked_entries(entries: Sequence[Entry], check_keys: bool = True) -> list[dict[str, str]]:
    placed = ((f"entry {number}", entry) for number, entry in enumerate(entries, 1))
    return _checked(placed, {}, check_keys)


def _checked(
    placed: Iterable[tuple[str, Any]], keys: Keys, check_keys: bool
) -> list[dict[str, str]]:
    check_keys = checks.flag("check_keys", check_keys)
    entries, has_input_key = [], "input" not in keys
    for place, entry in placed:
        entries.append(normalised(entry, place, keys))
        has_input_key = has_input_key or keys["input"] in entry
        if check_keys and not entries[-1]["input"]:
            _refuse_unread_input(entry, place, keys)
    if check_keys and entries and not has_input_key:
        missing = keys["input"]
        raise InvalidArgument(f'no entry has the key "{missing}"; the last has {_listed(entry)}')
    return entries


def _refuse_unread_input(entry: Entry, place: str, keys: Keys) -> None:
    read = {field: keys.get(field, field) for field in FIELDS}
    for key, value in entry.items():
        if key in read.values() or not isinstance(value, str) or not value:
            continue
        name = str(key).strip().lower()
        if name == read["input"].lower() or NAMES_AN_INPUT.fullmatch(name):
            raise InvalidArgument(
                f'{place} has no input under "{read["input"]}", and its "{key}" would be left out. '
                f'To read that, give read_entries the keys {{"input": "{key}"}}; '
                "to leave it out, say check_keys=False"
            )


def _listed(keys: Iterable[Any]) -> str:
    return ", ".join(json.dumps(str(key)[:40]) for key in islice(keys, 10)) or "no keys"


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
            problem = "null" if key in entry else f"missing; it has {_listed(entry)}"
            raise InvalidArgument(f'{place}: "{key}" is {problem}')
        fields[field] = "" if value is None else checks.string(f'{place}: "{key}"', value)
    return fields
