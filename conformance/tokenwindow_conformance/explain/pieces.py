"""Tokens as a reader can see them."""

from collections.abc import Sequence

from ..legend import visible
from ..protocol.messages import Json
from .cutters import Cutter, Ids

IGNORED = -100
MASKED = "(masked)"
AROUND = 16  # the tokens on each side of a stretch that may complete its characters


def piece(token: int, cutter: Cutter) -> str:
    return MASKED if token == IGNORED else cutter.legend.piece(token)


def cells(tokens: Sequence[int] | Ids, cutter: Cutter, start: int, stop: int) -> list[Json]:
    """A stretch of tokens to show.

    A token `continues` if it starts inside a character. Tokens that are linked in that way each
    have their joint text as `whole`, which is empty for a token that can be read alone.
    """
    first = max(0, start - AROUND)
    runs: list[list[int]] = []
    for token in map(int, tokens[first : stop + AROUND]):
        if not runs or not _continues(cutter.legend.bytes_of(token)):
            runs.append([])
        runs[-1].append(token)
    placed = [(run, at) for run in runs for at in range(len(run))]
    return [
        {
            "id": run[at],
            "piece": piece(run[at], cutter),
            "whole": visible(cutter.legend.decode(run)) if len(run) > 1 else "",
            "continues": at > 0,
        }
        for run, at in placed[start - first : stop - first]
    ]


def _continues(data: bytes | None) -> bool:
    return bool(data and data[0] & 0xC0 == 0x80)
