"""Storing a long value as the placeholders that stand for it."""

from contextlib import suppress
from typing import Any

from ..fixtures.derived import DERIVED
from ..fixtures.placeholders import repeat
from ..protocol.messages import same, to_json

LONG: dict[type, int] = {str: 600, list: 30}  # a shorter value is stored as it is
MAX_PERIOD: dict[type, int] = {str: 6000, list: 200}


def folded(value: Any) -> Any:
    if isinstance(value, dict):
        count = len(value) - 2
        if count > LONG[list] and value == DERIVED["$names"](0, count):
            return {"$names": [0, count]}
        return {key: folded(item) for key, item in value.items()}
    if not isinstance(value, str | list):
        return value
    if runs := _runs(value):
        return repeat(*((_folded_part(part), times) for part, times in runs if part))
    return _folded_part(value)


def _folded_part(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(folded, value))
    with suppress(ValueError):  # a text file reads better as its text, and is shorter
        text = bytes.fromhex(value).decode()
        if text.encode().hex() == value and len(to_json(text)) < len(value) - 40:
            return {"$utf8": [text]}
    return value


def _runs(value: Any) -> list[tuple[Any, int]]:
    """The parts of a value that repeats itself somewhere, each with its count. Otherwise none."""
    kind = type(value)
    for at in (len(value) * quarter // 4 for quarter in (2, 1, 3) if len(value) >= LONG[kind]):
        for period in range(1, min(MAX_PERIOD[kind], len(value) // 6)):
            if value[at] != value[at + period] or value[at + 1] != value[at + period + 1]:
                continue
            unit, start, end = value[at : at + period], at, at
            while same(value[end : end + period], unit):
                end += period
            while start >= period and same(value[start - period : start], unit):
                start -= period
            if end - start >= max(2 * period, len(value) // 4):
                before, after = value[:start], value[end:]
                runs = _runs(before) or [(before, 1)], _runs(after) or [(after, 1)]
                return [*runs[0], (unit, (end - start) // period), *runs[1]]
    return []
