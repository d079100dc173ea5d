"""The second half of encoding: a piece's bytes merge into tokens (E4)."""

from heapq import heappop, heappush


def merge(piece: bytes, ranks: dict[bytes, int]) -> list[int]:
    """Join the neighbours that make the lowest-ranked token, again and again, until none do.

    Pairs wait in a heap, because searching a long piece anew after every join would take hours.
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
