"""Showing two lists of IDs, one above the other, around the place where they part."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any

Namer = Callable[[Any], str | None]
BEFORE, AFTER = 2, 5


def around(items: Sequence[Any], at: int, name_of: Namer) -> str:
    """A few items on each side of a place, which is marked, and their names if they are IDs."""
    if at >= len(items) and items and isinstance(items[0], list):
        return "(no such row)"
    if at < len(items) and isinstance(items[at], list):
        return around(items[at], -1, name_of)
    start = max(0, at - BEFORE)
    near = list(items[start : max(at, 0) + AFTER])
    names = [name_of(item) for item in near]
    cells = [
        json.dumps(i)[:30] + ("" if n is None else f" {n!r}")
        for i, n in zip(near, names, strict=True)
    ]
    cells += ["(end)" if start + len(near) == len(items) else "..."]
    if at >= 0:
        cells[at - start] = f">>{cells[at - start]}"
    return "  ".join(cells)


def sides(labels: Sequence[str], shown: Iterable[str]) -> list[str]:
    width = max(map(len, labels))
    return [f"  {label:{width}}  {side}" for label, side in zip(labels, shown, strict=True)]


def extent(left: int, right: int, start: int, end: int) -> str:
    ends = [f"the {word} {count:,}" for word, count in (("first", start), ("last", end)) if count]
    return f"{left:,} against {right:,}" + f"; {' and '.join(ends)} agree" * bool(ends)
