"""Reading what the user named: a file, standard input, or a golden text."""

import json
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from tokenwindow import Tokenizer, TooLarge
from tokenwindow.text import decode_file

from ..errors import CannotRun
from ..fixtures import third_party
from ..fixtures.read import Suite

MAX_BYTES = 1 << 27
GOLDEN_SUFFIX = ".gpt2.json"


def kind_of(source: str) -> str:
    path = Path(source)
    if source.lower().endswith((".json", ".jsonl")) or source == "instruction-data":
        return "instructions"
    if source.lower().endswith((".bin", ".npy")) or (path.is_file() and _has_sidecar(path)):
        return "tokens"
    return "text"


def _has_sidecar(path: Path) -> bool:
    with suppress(OSError), Path(f"{path.resolve()}.json").open("rb") as file:
        start = file.read(200)
        return b'"format"' in start and b'"width"' in start
    return False


def is_source(path: Path, source: str) -> bool:
    """Whether `path` is the file that is being read, by any name, or through `< file`."""
    with suppress(OSError):
        read = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
        return path.is_file() and os.path.samestat(read, path.stat())
    return False


def load(source: str) -> tuple[str, bytes, str]:
    """Its name, its bytes and its text."""
    if source == "-":
        name, data = "standard input", sys.stdin.buffer.read(MAX_BYTES + 1)
    elif Path(source).exists():
        with Path(source).open("rb") as file:
            name, data = Path(source).name, file.read(MAX_BYTES + 1)
    else:
        text = golden_text(source)
        return source, text.encode(), text
    return name, data, _text_of(name if source == "-" else source, data)


def _text_of(name: str, data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise TooLarge(f"{name} is over {MAX_BYTES >> 20} MiB; explain a part of it")
    if b"\0" in data:
        raise CannotRun(
            f"{name} holds NUL bytes, so it is binary or UTF-16; "
            "give text in UTF-8, or --as tokens for a token file"
        )
    if not (text := decode_file(data, name)):
        raise CannotRun(f"{name} is empty")
    return text


@cache
def golden_text(name: str) -> str:
    suite = Suite()
    files = [Path(file).name for file in suite.digests if file.endswith(GOLDEN_SUFFIX)]
    names = [file.removesuffix(GOLDEN_SUFFIX) for file in files]
    if name in names:
        return Tokenizer("gpt2").decode(json.loads(suite.read(f"tokens/{name}{GOLDEN_SUFFIX}")))
    if name in third_party.TEXTS:
        return decode_file(third_party.text_bytes(name), name)
    known = ", ".join(dict.fromkeys([*names, *third_party.TEXTS]))
    raise CannotRun(f"{name}: no such file, and not a golden text ({known})")
