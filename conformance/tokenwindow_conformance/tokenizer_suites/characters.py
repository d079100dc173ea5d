"""Questions about characters: those that the normalizer changes, and the edges of classes."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from unicodedata import (
    ucd_3_2_0 as fixed_unicode,
)  # the one table that no version of Python changes

from tokenwindow_reference.tables import CLASSES

from ..cases.draft import Cases, Draft
from .authority import Authority, Refused

PER_CASE = 32
LONG_RUN = 600
BMP = [*range(0xD800), *range(0xE000, 0x10000)]
POINTS = [*BMP, *range(0x10000, 0x34000), *range(0xE0000, 0xE0200), 0xF0000, 0x10FFFF]
# A letter joins the a, white space joins the newlines, and a digit step parts the two spaces.
CLASS_CONTEXT = "a{0}'s  {0}1\n\n{0}"


def cases(authority: Authority, encode: Draft) -> Cases:
    touched = _thinned(_changed_by_normalizer(authority))
    why = "Characters that the normalizer changes, and the nearest that it does not."
    yield from _in_groups(encode, "normalizer/characters", "normalizer", why, touched, "a{0}b {0} ")

    ranges = [bounds for name in ("letter", "number", "space", "mark") for bounds in CLASSES[name]]
    for category, run in groupby(BMP, lambda point: fixed_unicode.category(chr(point))):
        if category[0] in "PSZ" or category in ("Cc", "Cf", "Lt"):
            points = list(run)
            ranges.append([points[0], points[-1]])
    edges = {point for first, last in ranges for point in (first - 1, first, last, last + 1)}
    why = "Both edges of each range of letters, numbers, marks, spaces, punctuation and symbols."
    yield from _in_groups(encode, "unicode/edges", "pre_tokenizer", why, edges, CLASS_CONTEXT)
    sweep = {*range(0x180), *range(0, 0x34000, 211), *range(0x34000, 0x110000, 16381)} - edges
    why = "Characters inside the ranges and between them, in every plane."
    yield from _in_groups(encode, "unicode/inside", "pre_tokenizer", why, sweep, CLASS_CONTEXT)

    spaces = {point for first, last in CLASSES["space"] for point in range(first, last + 1)}
    for point in sorted(spaces | {*range(0x20), 0x7F, 0xAD, 0x180E, 0x200B, 0x2060, 0xFEFF}):
        why = "Hosts disagree on what white space is, and on what a control character is."
        text = "{0}a {0}b{0}c\n\n{0}'s  {0}.{0}{0}1{0}".format(chr(point))
        yield encode(f"unicode/space/{point:04x}", "pre_tokenizer", why, text=text)


def _changed_by_normalizer(authority: Authority) -> list[int]:
    if not authority.settings.get("normalizer"):
        return []
    try:
        speller = authority.speller
        before, after = bytes(speller.encode("0-1") or []).split(b"-")
    except (Refused, ValueError):  # it cannot stand alone, or it changes even this
        return list(range(0x3400))

    answers = speller.encode_each([f"0{chr(point)}1" for point in POINTS])
    pairs = zip(POINTS, answers, strict=True)
    return [
        point for point, ids in pairs if bytes(ids or []) != before + chr(point).encode() + after
    ]


def _thinned(points: list[int]) -> Iterator[int]:
    """Each run of points with its neighbours. Of a long run, such as Hangul, a sample is enough."""
    for _, pairs in groupby(enumerate(points), lambda pair: pair[1] - pair[0]):
        run = [point for _, point in pairs]
        yield from (run[0] - 1, run[-1], run[-1] + 1)
        yield from run[:: 101 if len(run) > LONG_RUN else 1]


def _in_groups(
    encode: Draft, prefix: str, rule: str, why: str, points: Iterable[int], context: str
) -> Cases:
    scalars = sorted({p for p in points if 0 <= p < 0xD800 or 0xE000 <= p < 0x110000})
    for start in range(0, len(scalars), PER_CASE):
        group = scalars[start : start + PER_CASE]
        text = "".join(context.format(chr(point)) for point in group)
        yield encode(f"{prefix}/{group[0]:04x}", rule, why, text=text)
