"""The data that makes an encoding: its pattern, ranks and special tokens (V1 to V3)."""

import json
import os
from binascii import a2b_base64
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from . import checks
from .errors import InvalidArgument, MissingVocabulary

# OpenAI's own file of the ranks that gpt2.ranks holds.
R50K_SHA256 = "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930"


@cache
def table(name: str) -> Any:
    return json.loads((_tables_folder() / f"{name}.json").read_bytes())


def _tables_folder() -> Path:
    packages = Path(__file__).parents[1]
    installed = packages / "tokenwindow_data"
    return (installed if installed.is_dir() else packages.parent) / "fixtures" / "tables"


def definition(encoding: str) -> dict[str, Any]:
    rows: dict[str, dict[str, Any]] = table("encodings")
    if checks.string("encoding", encoding) not in rows:
        raise InvalidArgument(f"unknown encoding {encoding!r}; the known ones: {', '.join(rows)}")
    return rows[rows[encoding].get("same_as", encoding)]


@cache
def special_tokens(encoding: str) -> dict[str, int]:
    """Where an ID has two names, the one that it decodes to comes last (V5)."""
    row = definition(encoding)
    reserved = (n for first, last in row.get("reserved", ()) for n in range(first, last + 1))
    return {**{f"<|reserved_{n}|>": n for n in reserved}, **row["special_tokens"]}


def available_encodings() -> list[str]:
    """The encodings whose vocabulary is on this machine."""
    return [name for name in table("encodings") if find_vocabulary(name).is_file()]


def find_vocabulary(encoding: str) -> Path:
    """Where the vocabulary is, or else where it belongs."""
    row = definition(encoding)
    name: str = row["file"]
    if "url" not in row:
        return _tables_folder() / name
    if (data := os.environ.get("TOKENWINDOW_DATA")) and (Path(data) / name).is_file():
        return Path(data) / name
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tokenwindow", name)


def read_ranks(encoding: str, path: Path) -> dict[bytes, int]:
    row = definition(encoding)
    if "url" in row:
        advice = f"run `tokenwindow fetch`, or save {row['url']} as {path}"
    elif path == find_vocabulary(encoding):
        advice = "reinstall tokenwindow"
    else:
        advice = "give OpenAI's r50k_base.tiktoken, or no path, since this one is built in"
    if not path.is_file():
        raise MissingVocabulary(f"the {encoding} vocabulary is missing: {advice}")
    content = path.read_bytes()
    digest = sha256(content).hexdigest()
    if "url" not in row and digest == row["sha256"]:
        tokens = content.split(b"\xff\xfe")
        return dict(zip(tokens, range(len(tokens)), strict=True))
    if digest != (row["sha256"] if "url" in row else R50K_SHA256):
        raise MissingVocabulary(f"{path} has the wrong SHA-256 for {encoding}: {advice}")
    fields = content.split()
    return dict(zip(map(a2b_base64, fields[::2]), map(int, fields[1::2]), strict=True))


def spell_out_classes(pattern: str) -> str:
    """Put Unicode 16.0's ranges in place of `{letter}` and the like, so that no upgrade of a
    regex engine can move a token boundary."""
    for name, ranges in table("unicode-16.0").items():
        if (placeholder := f"{{{name}}}") in pattern:
            members = "".join(rf"\U{low:08x}-\U{high:08x}" for low, high in ranges)
            pattern = pattern.replace(placeholder, members)
    return pattern
