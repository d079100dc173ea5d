"""Training and validation sets: cut from one whole, or drawn under two seeds (P1 to P4)."""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, pairwise
from operator import add
from typing import Any, TypeVar

from . import checks
from .errors import InvalidArgument, TooShort
from .shuffle import mt19937

Item = TypeVar("Item")
MAX_DRAWS = 100_000_000


def split(items: Any, ratios: Sequence[float]) -> list[Any]:
    """Consecutive slices of a string, list, array or TokenFile. Split first, then make windows.

    >>> split("abcdefghij", [0.75, 0.25])
    ['abcdefg', 'hij']
    """
    ratios = checks.listed("ratios", ratios)
    usable = all(isinstance(ratio, float) and ratio > 0 for ratio in ratios)
    # Not sum(), which rounds in another way from Python 3.12 on.
    if not usable or len(ratios) not in (2, 3) or abs(reduce(add, ratios) - 1) > 1e-9:
        raise InvalidArgument(f"ratios must be 2 or 3 numbers above 0 that make 1, not {ratios}")
    count = len(items)
    cuts = [0, *accumulate(int(count * ratio) for ratio in ratios[:-1]), count]
    if any(start >= end for start, end in pairwise(cuts)):
        raise TooShort(f"{count} items are too few to split at {ratios}: a part would be empty")
    return [items[start:end] for start, end in pairwise(cuts)]


def draw(patterns: Sequence[Item], count: int, seed: int) -> list[Item]:
    """`count` patterns, drawn with replacement, and the same in every port."""
    patterns = checks.listed("patterns", patterns)
    checks.size("the number of patterns", len(patterns))
    count, seed = checks.size("count", count), checks.integer("seed", seed)
    checks.within_limit("count", count, MAX_DRAWS)
    return [patterns[choice] for choice in (mt19937(seed, count) % len(patterns)).tolist()]
