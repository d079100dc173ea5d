"""The second half of encoding: a piece's bytes merge into tokens (E4)."""

from heapq import heappop, heappush
from itertools import pairwise

LONG_PIECE = 32  # bytes


def merge(piece: bytes, ranks: dict[bytes, int]) -> list[int]:
    """Join the neighbours that make the lowest-ranked token, again and again, until none do.

    >>> toy = {b"a": 0, b"b": 1, b"n": 2, b"an": 3, b"ban": 4}
    >>> merge(b"banana", toy)  # b a n a n a, then b an a n a, b an an a, and ban an a
    [4, 3, 0]
    """
    if len(piece) > LONG_PIECE:
        return merge_long(piece, ranks)

    parts = [bytes([byte]) for byte in piece]
    while True:
        joined = [left + right for left, right in pairwise(parts)]
        candidates = [(ranks[token], at) for at, token in enumerate(joined) if token in ranks]
        if not candidates:
            return [ranks[part] for part in parts]
        _, at = min(candidates)  # on a tie in rank, the leftmost wins
        parts[at : at + 2] = [joined[at]]


def merge_long(piece: bytes, ranks: dict[bytes, int]) -> list[int]:
    """The same joins in the same order, for a piece that the loop above could take hours over.

    The pairs wait in a heap, and after a join only its two neighbours are looked at again.

    >>> merge_long(b"banana", {b"a": 0, b"b": 1, b"n": 2, b"an": 3, b"ban": 4})
    [4, 3, 0]
    """
    # The parts, as a chain of offsets. At first every byte is a part.
    end_of = {start: start + 1 for start in range(len(piece))}
    start_of = {end: start for start, end in end_of.items()}
    pairs: list[tuple[int, int, int, int]] = []

    def offer_pair_at(middle: int) -> None:
        if middle in start_of and middle in end_of:
            start, end = start_of[middle], end_of[middle]
            if piece[start:end] in ranks:
                heappush(pairs, (ranks[piece[start:end]], start, middle, end))

    for middle in end_of:
        offer_pair_at(middle)

    while pairs:
        _, start, middle, end = heappop(pairs)  # the lowest rank; the leftmost among equals
        if end_of.get(start) == middle and end_of.get(middle) == end:  # both parts still exist
            del end_of[middle], start_of[middle]
            end_of[start], start_of[end] = end, start
            offer_pair_at(start)
            offer_pair_at(end)

    return [ranks[piece[start:end]] for start, end in end_of.items()]
