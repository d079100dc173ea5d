"""Bounded sequences, their causal mask, and documents joined into one stream (Q2 to Q8)."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from . import checks
from .checks import Array
from .collate import batch_as_rows, collate
from .errors import InvalidArgument, TooShort
from .rows import IGNORED
from .tokenizer import Tokens
from .vocabulary import Vocabulary
from .windows import Pair

MAX_MASK = 32_768
Separator = Literal["between", "before", "after"]
SEPARATORS = get_args(Separator)


class Sequences:
    """Independent sequences, each wrapped in <bos> and <eos> and shifted into one row."""

    def __init__(self, sequences: Sequence[Tokens], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._bodies = [
            checks.integers(f"sequences[{row}]", sequence)
            for row, sequence in enumerate(checks.listed("sequences", sequences))
        ]
        for row, body in enumerate(self._bodies):
            if not {vocabulary.bos, vocabulary.eos}.isdisjoint(body):
                raise InvalidArgument(f"sequence {row} holds <bos> or <eos>; they are added here")
        for row, body in enumerate(self._bodies):
            vocabulary.check(body, f"sequence {row}")

    def __len__(self) -> int:
        return len(self._bodies)

    def __iter__(self) -> Iterator[Pair]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> Pair:
        index = checks.python_index(index, len(self))
        inputs, targets = self.batch(np.array([index]))
        return inputs[0], targets[0]

    __getitems__ = batch_as_rows

    def batch(self, indices: Array) -> Pair:
        opened = [[self.vocabulary.bos, *self._bodies[index]] for index in indices]
        return collate(opened, pad_id=self.vocabulary.eos)


def causal_mask(size: int) -> NDArray[np.bool_]:
    """True where the position in the row may look at the position in the column."""
    checks.within_limit("the mask's size", checks.size("size", size), MAX_MASK)
    return np.tri(size, dtype=np.bool_)


def join_documents(
    documents: Sequence[Tokens], end_of_text: int = 50256, separator: Separator = "between"
) -> Array:
    """One stream, with `end_of_text` between the documents, or before or after each."""
    end = np.array([checks.token_id("end_of_text", end_of_text)], dtype=np.int64)
    checks.choice("separator", separator, SEPARATORS)
    parts = [part for document in _arrays(documents) for part in (end, document)]
    if separator != "before":
        parts = parts[1:] + (parts[:1] if separator == "after" else [])
    return np.concatenate([end[:0], *parts])


def flatten(documents: Sequence[Tokens], labels: bool = False) -> tuple[Array, Array, Array]:
    """One row's input, target and positions, from documents end to end with no separator.

    >>> flatten([[1, 2, 3], [4, 5]], labels=True)[1].tolist()
    [-100, 2, 3, -100, 5]
    """
    arrays, labels = _arrays(documents), checks.flag("labels", labels)
    if not any(map(len, arrays)):
        raise TooShort("the documents hold no IDs, so there is no row to make")
    inputs = np.concatenate(arrays)
    positions = np.concatenate([np.arange(len(array), dtype=np.int64) for array in arrays])
    targets = np.where(positions, inputs, IGNORED)
    return inputs, targets if labels else np.roll(targets, -1), positions


def _arrays(documents: Sequence[Tokens]) -> list[Array]:
    return [
        checks.id_array(f"documents[{index}]", document).astype(np.int64)
        for index, document in enumerate(checks.listed("documents", documents))
    ]
