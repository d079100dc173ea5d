"""Training and validation sets: cut from one whole, or drawn under two seeds (P1 to P4)."""

from collections.abc import Sequence
from functools import reduce
from itertools import islice
from math import floor
from operator import add
from typing import TypeVar

from ..checks import require, require_sizes
from ..errors import InvalidArgument, TooLarge, TooShort
from ..shuffle import mt19937

Item = TypeVar("Item")

SUM_TOLERANCE = 1e-9
MAX_DRAWS = 100_000_000


def split(items: Sequence[Item], ratios: list[float]) -> list[Sequence[Item]]:
    """Cut a list of tokens or entries, or a string's code points, into consecutive parts."""
    require(list, ratios=ratios)
    for ratio in ratios:
        require(float, ratio=ratio)
    total = reduce(add, ratios, 0.0)  # sum() rounds in another way from Python 3.12 on
    if len(ratios) not in (2, 3) or min(ratios) <= 0 or not abs(total - 1) <= SUM_TOLERANCE:
        raise InvalidArgument(f"give two or three ratios above 0 that add up to 1, not {ratios}")

    parts, rest = [], items
    for ratio in ratios[:-1]:
        size = floor(len(items) * ratio)
        parts.append(rest[:size])
        rest = rest[size:]
    parts.append(rest)
    if not all(parts):
        raise TooShort(f"{len(items)} items leave a part empty at ratios {ratios}")
    return parts


def draw(patterns: list[Item], count: int, seed: int) -> list[Item]:
    require(list, patterns=patterns)
    require_sizes(count=count, patterns=len(patterns))
    require(int, seed=seed)
    if count > MAX_DRAWS:
        raise TooLarge(f"{count} draws are past the limit of {MAX_DRAWS}")
    return [patterns[word % len(patterns)] for word in islice(mt19937(seed), count)]
