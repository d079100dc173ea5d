"""The first half of encoding: text is cut into pieces, roughly words (E2, E3)."""

import re
from functools import cache

from .tables import CLASSES, ENCODINGS


def split_pieces(text: str, encoding: str) -> list[str]:
    """No token spans two pieces. A space goes with the word after it.

    >>> split_pieces("It's 1984,  again", "gpt2")
    ['It', "'s", ' 1984', ',', ' ', ' again']
    """
    return piece_pattern(encoding).findall(text)


@cache
def piece_pattern(encoding: str) -> re.Pattern[str]:
    pattern = "|".join(ENCODINGS[encoding]["pattern"])
    # Python's idea of a letter changes with its version, so every class is spelled out.
    for name, ranges in CLASSES.items():
        members = "".join(f"{chr(first)}-{chr(last)}" for first, last in ranges)
        pattern = pattern.replace("{" + name + "}", members)
    return re.compile(pattern.replace(r"\z", r"\Z"))
