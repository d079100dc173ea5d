"""What `inspect` and `diff` share: a token file in small blocks, and names for its IDs."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from tokenwindow import InvalidArgument, MissingVocabulary, TokenFile, as_tokenizer
from tokenwindow_reference.tables import ENCODINGS

from ..errors import CannotRun

BLOCK = 1 << 19
Ids = NDArray[Any]


def read_ids(file: TokenFile, start: int, stop: int) -> Ids:
    """Read from the file and not from its map, whose pages would all stay in memory."""
    start, stop = max(0, start), min(stop, len(file))
    if start >= stop:
        return np.empty(0, file.tokens.dtype)
    offset = cast("np.memmap[Any, Any]", file.tokens).offset + start * file.width
    ids = np.fromfile(file.path, file.tokens.dtype, stop - start, offset=offset)
    if len(ids) != stop - start:
        raise CannotRun(f"{file.path} was cut short while it was being read")
    return ids


def blocks(file: TokenFile, stop: int) -> Iterator[tuple[int, Ids]]:
    for start in range(0, stop, BLOCK):
        yield start, read_ids(file, start, min(start + BLOCK, stop))


@dataclass
class Legend:
    """What a file's IDs stand for, as far as that is known."""

    encoding: str
    assumed: bool = False
    max_id: int | None = None
    end_of_text: int | None = None
    tokenizer: Any = None
    notes: tuple[str, ...] = ()

    def name_of(self, token: int) -> str | None:
        known = self.tokenizer and self.max_id is not None and token <= self.max_id
        return self.tokenizer.name_of(token) if known else None

    def decode(self, ids: list[int]) -> str | None:
        if not self.tokenizer:
            return None
        names = [self.name_of(token) for token in ids]
        if None not in names:
            return str(self.tokenizer.decode(ids))
        return "".join(f"<{t}?>" if n is None else n for t, n in zip(ids, names, strict=True))


def legend_for(
    file: TokenFile, encoding: str | None, tokenizer: Path | None, end_of_text: str | None = None
) -> Legend:
    if encoding and tokenizer:
        raise CannotRun("give --encoding or --tokenizer, but not both")
    name = tokenizer.name if tokenizer else encoding or file.encoding or "gpt2"
    legend = Legend(name, assumed=not (tokenizer or encoding or file.encoding))
    marker = int(end_of_text) if end_of_text and end_of_text.isdecimal() else end_of_text
    legend.end_of_text = marker if isinstance(marker, int) else None
    if not tokenizer and name not in ENCODINGS:
        legend.notes = (f"nothing is decoded: give the --tokenizer that {name} stands for",)
        return legend
    try:
        legend.tokenizer = as_tokenizer(tokenizer or name, marker)
    except MissingVocabulary as error:
        if tokenizer:
            raise
        special = ENCODINGS[name]["special_tokens"]
        legend.end_of_text = special.get(marker or "<|endoftext|>", legend.end_of_text)
        legend.notes = (f"nothing is decoded, and IDs are not held to a vocabulary: {error}",)
        return legend
    legend.max_id = legend.tokenizer.max_id
    try:
        legend.end_of_text = legend.tokenizer.end_of_text
    except InvalidArgument:
        legend.notes = ("documents are not counted: name their separator with --end-of-text",)
    return legend
