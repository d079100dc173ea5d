"""Placeholders, which keep long values out of the case files (docs/fixtures.md)."""

import io
import json
from collections.abc import Callable
from functools import cache
from itertools import chain
from typing import Any

from . import sources
from .operations import Json

LONG = 2000
MAX_PERIOD = 200
MAX_EXPANDED = 1 << 26


class Links:
    def __init__(self, read: Callable[[str], bytes], third_party: bool = True) -> None:
        self._read = read
        self._third_party = third_party
        self._resolve = cache(self._load)

    def loads(self, text: str | bytes) -> Any:
        return json.loads(text, object_hook=self._expand)

    def _expand(self, value: Json) -> Any:
        if len(value) != 1:
            return value
        [(key, argument)] = value.items()
        if key == "$repeat":
            if sum(len(part) * times for part, times in argument) > MAX_EXPANDED:
                raise ValueError(f"a $repeat is longer than {MAX_EXPANDED}")
            parts = [part * times for part, times in argument]
            return "".join(parts) if isinstance(parts[0], str) else list(chain(*parts))
        return self._resolve(key, argument) if key in ("$text", "$hex", "$tokens") else value

    def _load(self, key: str, name: str) -> Any:
        if key == "$tokens":
            return json.loads(self._read(f"tokens/{name}.json"))
        is_theirs = self._third_party and name in sources.TEXTS
        data = sources.text_bytes(name) if is_theirs else self._read(f"texts/{name}.txt")
        return (
            data.hex() if key == "$hex" else io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
        )


def repeat(*parts: tuple[Any, int]) -> Json:
    return {"$repeat": [list(part) for part in parts]}


def folded(value: Any) -> Any:
    """A long string or list that mostly repeats, as a $repeat. Anything else, as it is."""
    if not isinstance(value, str | list) or len(value) < LONG:
        return value
    middle = len(value) // 2
    sample = value[middle : middle + 2 * MAX_PERIOD]
    for period in range(1, MAX_PERIOD):
        if sample[period:] == sample[:-period]:
            unit, start, end = sample[:period], middle, middle
            while start >= period and value[start - period : start] == unit:
                start -= period
            while value[end : end + period] == unit:
                end += period
            return repeat((value[:start], 1), (unit, (end - start) // period), (value[end:], 1))
    return value
