"""Bounded sequences, their causal mask, and documents joined into one stream (Q2 to Q8)."""

from collections.abc import Iterator

from ..checks import require, require_choice, require_ids, require_integers, require_sizes
from ..errors import InvalidArgument, TooLarge, TooShort, UnknownToken
from ..windows import Batch, Row
from .collate import collate
from .rows import IGNORED
from .vocabulary import BOS, EOS, Vocabulary

MAX_MASK = 32_768
SEPARATORS = ("between", "before", "after")


class Sequences:
    def __init__(self, sequences: list[list[int]], vocabulary: Vocabulary) -> None:
        require(list, sequences=sequences)
        for row, sequence in enumerate(sequences):
            require_integers(sequence)
            if vocabulary.bos in sequence or vocabulary.eos in sequence:
                raise InvalidArgument(f"sequence {row} already holds {BOS} or {EOS}")
        for row, sequence in enumerate(sequences):
            for position, token in enumerate(sequence):
                if token not in vocabulary.names:
                    raise UnknownToken(f"sequence {row}, position {position}: unknown ID {token}")
        self.wrapped = [[vocabulary.bos, *sequence, vocabulary.eos] for sequence in sequences]
        self.eos = vocabulary.eos

    def __len__(self) -> int:
        return len(self.wrapped)

    def __iter__(self) -> Iterator[Row]:
        return ((tokens[:-1], tokens[1:]) for tokens in self.wrapped)

    def batch(self, indices: list[int]) -> Batch:
        return collate([self.wrapped[index][:-1] for index in indices], self.eos)


def causal_mask(size: int) -> list[list[bool]]:
    """True where the position in the row may look at the position in the column."""
    require_sizes(size=size)
    if size > MAX_MASK:
        raise TooLarge(f"a mask of size {size} is past the limit of {MAX_MASK}")
    return [[column <= row for column in range(size)] for row in range(size)]


def join_documents(
    documents: list[list[int]], end_of_text: int, separator: str = "between"
) -> list[int]:
    require_choice(SEPARATORS, separator=separator)
    require(list, documents=documents)
    require_ids([end_of_text])
    stream = []
    for index, document in enumerate(documents):
        require_ids(document)
        if separator == "before" or (separator == "between" and index > 0):
            stream.append(end_of_text)
        stream += document
        if separator == "after":
            stream.append(end_of_text)
    return stream


def flatten(
    documents: list[list[int]], labels: bool = False
) -> tuple[list[int], list[int], list[int]]:
    """One row's input, target and positions. No document has to predict the next one's start."""
    require(list, documents=documents)
    require(bool, labels=labels)
    inputs: list[int] = []
    targets: list[int] = []
    positions: list[int] = []
    for document in documents:
        require_ids(document)
        if document:
            inputs += document
            targets += [IGNORED, *document[1:]] if labels else [*document[1:], IGNORED]
            positions += range(len(document))
    if not inputs:
        raise TooShort("the documents hold no IDs")
    return inputs, targets, positions
