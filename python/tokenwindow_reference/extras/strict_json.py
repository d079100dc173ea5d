"""JSON with the same limits in every language (I4, I9)."""

import json
import re
from itertools import accumulate
from typing import Any

from ..errors import InvalidArgument

MAX_NESTING = 500
STRING_OR_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]')
STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}


def parse_json(text: str, place: object) -> Any:
    try:
        # Python's parser takes NaN, which int() refuses; and int() refuses very long numbers.
        value = json.loads(text, parse_constant=int, parse_int=float)
        # These look at the text, because the value has lost whatever a repeated key replaced.
        marks = STRING_OR_BRACKET.findall(text)
        if max(accumulate(STEPS.get(mark, 0) for mark in marks), default=0) > MAX_NESTING:
            raise ValueError(f"it is nested more than {MAX_NESTING} deep")
        for mark in marks:
            if "\\u" in mark:
                json.loads(mark).encode()  # refuses half of a surrogate pair
    except (ValueError, RecursionError) as error:
        raise InvalidArgument(f"{place} is not valid JSON: {error}") from None
    return value
