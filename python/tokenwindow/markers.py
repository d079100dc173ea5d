"""Markers: special tokens as they stand in a text, and which of them are obeyed (E5, E6).

The spec has three modes. Without one, only the end of text is obeyed and any other marker is
refused, so that a user's text cannot turn into control IDs unnoticed.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, get_args

from . import checks
from .errors import SpecialToken

Special = Literal["allow", "ordinary", "reject"]
MODES = get_args(Special)
ADVICE = 'set special to "ordinary" to encode it as plain text, or to "allow" for its ID'


def check_mode(special: object) -> None:
    if special is not None:
        checks.choice("special", special, MODES)


def refuse_markers(text: str, markers: Iterable[str]) -> None:
    if (names := tuple(markers)) and (found := _any_of(names).search(text)):
        raise SpecialToken(f"the text holds the special token {found[0]}; {ADVICE}")


@lru_cache(maxsize=32)
def _any_of(markers: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(markers, key=len, reverse=True))))
