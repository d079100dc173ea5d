"""What `pack` reads: a file as one document, or as JSON Lines with a document on each line."""

import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from .errors import InvalidArgument, TooLarge
from .strict_json import parse_json
from .text import Progress, Source, name_of, stream_text

# A document's name for messages, and its text: whole, or in blocks as it is read.
Document = tuple[str, str | Iterable[str]]
MAX_LINE = 1 << 26

HEAD = 4096
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
STRING = r'"((?:[^"\\\n]|\\.)*)"'
JSON_START = re.compile(rf"[\s\[]*\{{\s*{STRING}\s*:|\s*\[\s*{STRING}\s*[,\]]", re.ASCII)


class PackWarning(UserWarning):
    """The input was packed as asked, but it does not look like what was meant."""


def read_documents(
    sources: Iterable[Source], field: str | None, as_text: bool, progress: Progress | None
) -> Iterator[Document]:
    for source in sources:
        name, blocks = name_of(source), stream_text(source, progress, allow_nul=as_text)
        if field is not None:
            yield from _fields(blocks, name, field)
        else:
            yield name, _watched_for_nul(blocks, name) if as_text else _unless_json(blocks, name)


def _unless_json(blocks: Iterator[str], name: str) -> Iterator[str]:
    start = ""
    while len(start) < HEAD and (block := next(blocks, None)) is not None:
        start += block
    head = start[:HEAD]
    if JSON_START.match(head) or (name.lower().endswith(JSON_SUFFIXES) and head.strip()):
        keys = [key for key, colon in re.findall(rf"{STRING}\s*(:?)", head) if colon]
        raise InvalidArgument(
            f"{name} is JSON (its keys: {_listed(keys)}); for JSON Lines, name the key of the "
            "text with --field, or pack the file as it is with --as-text (in code, as_text=True)"
        )
    return chain([start], blocks)


def _listed(keys: Iterable[str]) -> str:
    return ", ".join(list(dict.fromkeys(keys))[:10])[:200] or "none"


def _watched_for_nul(blocks: Iterable[str], name: str) -> Iterator[str]:
    warned = False
    for block in blocks:
        if not warned and "\0" in block:
            message = f"{name} holds NUL characters; if it is UTF-16, save it as UTF-8"
            warnings.warn(message, PackWarning, stacklevel=2)
            warned = True
        yield block


def _fields(blocks: Iterable[str], name: str, field: str) -> Iterator[Document]:
    for place, record in json_lines(blocks, name):
        if not isinstance(text := record.get(field), str):
            keys = _listed(record)
            raise InvalidArgument(f'{place} has no string under "{field}"; its keys: {keys}')
        yield place, text


def json_lines(blocks: Iterable[str], name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place, for messages, and its object."""
    for number, line in enumerate(_lines(blocks, name), 1):
        if line.strip(" \t"):
            record = parse_json(line, name, number, "one JSON object a line")
            if not isinstance(record, dict):
                raise InvalidArgument(f"{name}, line {number} is not a JSON object")
            yield f"{name}, line {number}", record


def _lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    rest, done = "", 0
    for block in blocks:
        *lines, rest = (rest + block).split("\n")  # splitlines() would cut at U+2028
        yield from lines
        done += len(lines)
        if len(rest) > MAX_LINE:
            raise TooLarge(f"{name}, line {done + 1} is over {MAX_LINE:,} characters long")
    yield rest
