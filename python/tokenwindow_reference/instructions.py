"""Instruction data: entries are read, put into the Alpaca template and encoded (I1 to I5)."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .collate import collate
from .errors import InvalidArgument
from .text import read_text
from .tokenizer import Tokenizer
from .windows import Batch

Entry = dict[str, str]

JSON_SPACE = " \t\n"
PREAMBLE = (
    "Below is an instruction that describes a task. "
    "Write a response that appropriately completes the request."
)


def read_entries(path: str | Path) -> list[Entry]:
    text = read_text(path)
    if text.lstrip(JSON_SPACE).startswith("["):
        values = enumerate(parse_json(text, path), 1)
        entries = [checked(value, f"{path}, entry {number}") for number, value in values]
    else:
        lines = enumerate(text.split("\n"), 1)
        places = {f"{path}, line {n}": line for n, line in lines if line.strip(JSON_SPACE)}
        entries = [checked(parse_json(line, place), place) for place, line in places.items()]
    if not entries:
        raise InvalidArgument(f"{path} holds no entries")
    return entries


def parse_json(text: str, place: object) -> Any:
    try:
        # Python's parser takes NaN and half a surrogate pair. int() and encode() refuse them.
        value = json.loads(text, parse_constant=int)
        json.dumps(value, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise InvalidArgument(f"{place} is not valid JSON: {error}") from None
    return value


def checked(entry: Any, place: str) -> Entry:
    if not isinstance(entry, dict):
        raise InvalidArgument(f"{place} is not an object")
    fields: dict[str, Any] = {
        "instruction": entry.get("instruction"),
        "input": "" if entry.get("input") is None else entry["input"],
        "output": entry.get("output"),
    }
    for key, value in fields.items():
        if not isinstance(value, str):
            raise InvalidArgument(f"{place}: {key} must be a string, not {value!r}")
    return fields


def format_prompt(entry: Entry) -> str:
    entry = checked(entry, "the entry")
    prompt = f"{PREAMBLE}\n\n### Instruction:\n{entry['instruction']}"
    if entry["input"] != "":
        prompt += f"\n\n### Input:\n{entry['input']}"
    return prompt


def format_entry(entry: Entry) -> str:
    return f"{format_prompt(entry)}\n\n### Response:\n{entry['output']}"


@dataclass
class Instructions:
    entries: list[Entry]
    tokenizer: Tokenizer
    max_length: int | None = None

    def __len__(self) -> int:
        return len(self.entries)

    def batch(self, indices: list[int]) -> Batch:
        items = [self.tokenizer.encode(format_entry(self.entries[index])) for index in indices]
        return collate(items, self.tokenizer.end_of_text, max_length=self.max_length)
