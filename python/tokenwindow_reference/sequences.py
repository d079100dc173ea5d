"""Bounded sequences, their causal mask, and documents joined into one stream (Q2 to Q6)."""

from collections.abc import Iterator

from .checks import require, require_ids, require_integers, require_sizes
from .collate import collate
from .errors import InvalidArgument, TooLarge, UnknownToken
from .vocabulary import BOS, EOS, Vocabulary
from .windows import Batch, Row

MAX_MASK = 32_768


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


def join_documents(documents: list[list[int]], end_of_text: int) -> list[int]:
    require(list, documents=documents)
    require_ids([end_of_text])
    stream = []
    for index, document in enumerate(documents):
        require_ids(document)
        if index > 0:
            stream.append(end_of_text)
        stream += document
    return stream
