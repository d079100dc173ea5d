"""What `inspect` and `diff` share: a token file in small blocks, and names for its IDs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from tokenwindow import TokenFile

from ..errors import CannotRun
from ..legend import Legend, chosen_legend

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


def legend_for(
    file: TokenFile, encoding: str | None, tokenizer: Path | None, end_of_text: str | None = None
) -> Legend:
    """The one that the options name, or else the sidecar's, or else GPT-2's."""
    default = None if tokenizer else file.encoding or "gpt2"
    return chosen_legend(encoding or default, tokenizer, end_of_text)
