"""Naming where in the source a few rows came from, and what the source has there."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...differences import common_start
from ..findings import Place
from ..needles import Haystack, Needles, Symbols
from ..rows import Sequence
from .stream import Chunk, Source

BEFORE, AFTER = 2, 3  # what is shown around a difference, in the alphabet's shortest pieces
MOST_CLUES = 64


@dataclass(frozen=True)
class Origin:
    name: str
    row_has: str = ""  # both are set if the two differ
    source_has: str = ""


@dataclass(frozen=True)
class _Clue:
    place: Place
    symbols: Symbols  # of the whole sequence
    start: int
    stop: int
    column: int  # the symbol that the place stands for


def find_origins(source: Source, wanted: dict[Place, Sequence]) -> dict[Place, Origin]:
    """A row that is not there whole is placed by its rarest stretch: a template says nothing."""
    clues = [clue for place in wanted for clue in _clues(source, place, wanted[place])]
    if not clues:
        return {}
    needles = Needles()
    for clue in clues:
        needles.add(clue.symbols[clue.start : clue.stop])
    needles.seal()
    clues_of: dict[int, list[int]] = {}
    for number, needle in enumerate(needles.needle_of.tolist()):
        clues_of.setdefault(needle, []).append(number)
    finds = np.zeros(len(needles.lengths), int)
    origins: dict[int, Origin] = {}
    whole: dict[Place, Origin] = {}
    for chunk in source.chunks(needles.longest, "naming the examples"):
        starts, found = needles.find(Haystack(chunk.symbols))
        for needle, first in np.stack(np.unique(found, return_index=True), axis=1).tolist():
            for number in () if finds[needle] else clues_of[needle]:
                clue = clues[number]
                origins[number] = _origin(source, chunk, starts.item(first), clue)
                if clue.stop - clue.start == len(clue.symbols):
                    whole[clue.place] = origins[number]
        finds += np.bincount(found, minlength=len(finds))
        if len(whole) == len(wanted):
            break

    def doubt(number: int) -> tuple[int, int]:
        return finds[needles.needle_of[number]], abs(clues[number].start - clues[number].column)

    best_last = sorted(origins, key=doubt, reverse=True)
    return {clues[number].place: origins[number] for number in best_last} | whole


def _clues(source: Source, place: Place, sequence: Sequence) -> Iterator[_Clue]:
    symbols, size = source.alphabet.of_tokens(sequence.tokens), source.alphabet.shortest
    before = max(0, (place.column or 0) - (sequence.place.column or 0))
    column = min(len(symbols) - 1, len(source.alphabet.of_tokens(sequence.tokens[:before])))
    if len(symbols):
        yield _Clue(place, symbols, 0, len(symbols), column)
    for start in range(0, len(symbols) - size, max(size // 2, len(symbols) // MOST_CLUES)):
        yield _Clue(place, symbols, start, start + size, column)


def _origin(source: Source, chunk: Chunk, at: int, clue: _Clue) -> Origin:
    row, text, size = clue.symbols, chunk.symbols, source.alphabet.shortest
    if clue.stop - clue.start == len(row):
        return Origin(chunk.name_at(chunk.offset + at + clue.column))
    back = common_start(row[: clue.start][::-1], text[max(0, at - clue.start) : at][::-1])
    on = common_start(row[clue.start :], text[at:])
    # Added start and end tokens are no difference, so the side with more than those is shown.
    differs_before = len(source.alphabet.trimmed(row[: clue.start - back])) > 0
    step = -back if differs_before else on

    def around(symbols: Symbols, middle: int) -> str:
        return source.alphabet.shown(
            symbols[max(0, middle - BEFORE * size) : middle + AFTER * size]
        )

    name = chunk.name_at(chunk.offset + at)
    return Origin(name, around(row, clue.start + step), around(text, at + step))


def excerpts(source: Source, offsets: list[int]) -> Iterator[str]:
    """The name and the first words of each place. The offsets are in order."""
    size, left = 4 * source.alphabet.shortest, offsets[::-1]
    for chunk in source.chunks(size, "naming the examples") if left else ():
        while left and left[-1] < chunk.stop:
            at = left.pop()
            text = source.alphabet.shown(chunk.symbols[at - chunk.offset :][:size])
            yield f"{chunk.name_at(at)}: {text}…"
        if not left:
            return
