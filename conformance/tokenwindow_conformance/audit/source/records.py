"""Reading `--source`: text, token files, documents, conversations and instruction entries."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from tokenwindow import TokenFile
from tokenwindow.documents import JSON_START, JSON_SUFFIXES, json_lines
from tokenwindow.entries import raw_entries
from tokenwindow.sidecar import find_sidecar
from tokenwindow.text import stream_text

from ...errors import CannotRun
from ...token_files.reading import blocks
from ..needles import Symbols

TOKEN_SUFFIXES = (".bin", ".idx", ".npy")
SHAPES = "`text` (or name its key with --field), `messages`, or `instruction` and `output`"


@dataclass(frozen=True)
class Conversation:
    messages: list[Any]
    options: dict[str, Any]  # for the chat template


@dataclass(frozen=True)
class Entry:
    instruction: str
    input: str
    output: str


@dataclass(frozen=True)
class Record:
    name: str
    content: str | Symbols | Conversation | Entry
    is_file: bool = False  # a block of a text or token file, and not a document of its own
    continues: bool = False  # not the file's first block


def as_items(source: Any) -> list[Any]:
    """A source is a path, a text, IDs, or a collection of any of those and of records."""
    is_one = isinstance(source, str | PathLike | Mapping | TokenFile) or _is_ids(source)
    if not is_one and not isinstance(source, Iterable):
        raise CannotRun(f"the source, a {type(source).__name__}, is no path, text or collection")
    return [source] if is_one else list(source)


def records(items: list[Any], field: str | None) -> Iterator[Record]:
    for number, item in enumerate(items):
        if isinstance(item, TokenFile):
            yield from _token_file(item)
        elif isinstance(item, PathLike) or (isinstance(item, str) and _names_a_file(item)):
            yield from _file(Path(item), field)
        else:
            yield _record(f"source[{number}]", item, field)


def _names_a_file(text: str) -> bool:
    return len(text) < 255 and "\0" not in text and Path(text).is_file()


def _file(path: Path, field: str | None) -> Iterator[Record]:
    if path.suffix.lower() in TOKEN_SUFFIXES or find_sidecar(path):
        yield from _token_file(TokenFile(path))
        return
    rest = stream_text(path)
    head = next(rest, "")
    text = chain([head], rest)
    if not (path.name.lower().endswith(JSON_SUFFIXES) or JSON_START.match(head[:4096])):
        for number, block in enumerate(_whole_lines(text)):
            yield Record(str(path), block, is_file=True, continues=number > 0)
        return
    is_array = head.lstrip().startswith("[")
    values = raw_entries("".join(text), str(path)) if is_array else json_lines(text, str(path))
    yield from (_record(name, value, field) for name, value in values)


def _whole_lines(text: Iterable[str]) -> Iterator[str]:
    """Blocks that end where a line does, if it is not too long, so that no marker is cut."""
    rest = ""
    for block in text:
        lines, line_end, after = block.rpartition("\n")
        yield rest + (lines + line_end if line_end else after)
        rest = after if line_end else ""
    yield rest


def _token_file(file: TokenFile) -> Iterator[Record]:
    for start, ids in blocks(file, len(file)):
        yield Record(str(file.path), ids, is_file=True, continues=start > 0)


def _record(name: str, value: Any, field: str | None) -> Record:
    options: dict[str, Any] = {}
    if isinstance(value, Mapping):
        keyed = {str(key).lower(): v for key, v in value.items() if v is not None}
        options = {key: keyed[key] for key in ("tools", "documents") if key in keyed}
        options |= keyed.get("chat_template_kwargs") or {}
        content = value.get(field, keyed.get(field.lower())) if field else _content(keyed)
        if content is None:
            wanted, keys = f"`{field}`" if field else SHAPES, ", ".join(map(str, value))[:200]
            raise CannotRun(f"{name} needs {wanted}; its keys are {keys or 'none'}")
        value = content
    if isinstance(value, str | Entry):
        return Record(name, value)
    if _is_ids(value):
        return Record(name, np.asarray(value, np.int64))
    if isinstance(value, list) and all(isinstance(m, Mapping) and "role" in m for m in value):
        return Record(name, Conversation(value, options))
    raise CannotRun(f"{name} is no text, list of IDs, or list of messages that each have a `role`")


def _content(record: dict[str, Any]) -> Any:
    if "messages" in record:
        return record["messages"]
    if type(record.get("prompt")) is type(record.get("completion")) in (str, list):
        return record["prompt"] + record["completion"]
    output = record.get("output", record.get("response"))
    fields = record.get("instruction"), record.get("input", record.get("context", "")), output
    if all(isinstance(text, str) for text in fields):
        return Entry(*map(str, fields))
    return record.get("text")


def _is_ids(value: Any) -> bool:
    if isinstance(value, list | tuple | range):
        return bool(value) and all(isinstance(token, Integral) for token in value)
    return getattr(value, "ndim", None) == 1 and np.asarray(value[:1]).dtype.kind in "iu"
