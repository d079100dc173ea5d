"""Kinds of character, in the order in which users meet them, and how to name a character."""

import json
import unicodedata
from bisect import bisect
from enum import IntEnum
from functools import cache
from unicodedata import ucd_3_2_0 as old_unicode  # the one table that every Python has

from tokenwindow_reference.tables import CLASSES

SHORT = 40
CONTROLS = {0: "NULL", 9: "TAB", 10: "LINE FEED", 13: "CARRIAGE RETURN", 0x85: "NEXT LINE"}
EMOJI = range(0x1F1E6, 0x1FB00)
LETTERS = "xa"
SAMPLES = " .A1\néÉ’中한\u0301д🦒€²\u00a0\u200b\x01"  # a common one of each kind

Kind = IntEnum(
    "Kind",
    "LETTER SPACE PUNCTUATION CAPITAL DIGIT LINE_BREAK ACCENTED OTHER_PUNCTUATION CHINESE KOREAN "
    "MARK OTHER_LETTER EMOJI ADDED_TOKEN SYMBOL OTHER_NUMBER OTHER_SPACE PARTIAL LONG INVISIBLE "
    "CONTROL RECENT",
)
OF_ASCII = {"Ll": Kind.LETTER, "Lu": Kind.CAPITAL, "Nd": Kind.DIGIT, "Cc": Kind.CONTROL}
OF_CHARACTER = {" ": Kind.SPACE, "\ufffd": Kind.PARTIAL}
OF_CHARACTER |= dict.fromkeys("\t\n\r", Kind.LINE_BREAK)
OF_CHARACTER |= dict.fromkeys("\v\f\x85", Kind.OTHER_SPACE)
OF_SCRIPT = {"LATIN": Kind.ACCENTED, "HANGUL": Kind.KOREAN}
OF_SCRIPT |= dict.fromkeys(["CJK", "HIRAGANA", "KATAKANA"], Kind.CHINESE)
OF_CATEGORY = {
    "Cc": Kind.CONTROL,
    "C": Kind.INVISIBLE,
    "M": Kind.MARK,
    "N": Kind.OTHER_NUMBER,
    "P": Kind.OTHER_PUNCTUATION,
    "S": Kind.SYMBOL,
    "Z": Kind.OTHER_SPACE,
}


@cache
def kind_of(character: str) -> Kind:
    category = unicodedata.category(character)
    if character in OF_CHARACTER:
        return OF_CHARACTER[character]
    if character.isascii():
        return OF_ASCII.get(category, Kind.PUNCTUATION)
    if ord(character) in EMOJI:
        return Kind.EMOJI
    old = old_unicode.category(character)
    if old == "Cn" or (old != category and "M" in (old[0], category[0])):
        return Kind.RECENT
    if category[0] == "L":
        return OF_SCRIPT.get(script_of(character), Kind.OTHER_LETTER)
    return OF_CATEGORY.get(category, OF_CATEGORY[category[0]])


@cache
def script_of(character: str) -> str:
    """The first word of a letter's or a mark's name, such as THAI. Of a recent one, its class."""
    category, point = old_unicode.category(character), ord(character)
    if category != "Cn":
        return old_unicode.name(character, "").partition(" ")[0] if category[0] in "LM" else ""
    nearest = {name: ranges[bisect(ranges, [point + 1]) - 1] for name, ranges in CLASSES.items()}
    return next((name for name, (first, last) in nearest.items() if first <= point <= last), "")


def commoner(character: str) -> list[str]:
    """Commoner characters that are like this one, and so may set off the same bug."""

    def is_alike(sample: str) -> bool:
        categories = {unicodedata.category(each)[0] for each in (sample, character)}
        return len(categories) == 1 or all(map(_decomposes, (sample, character)))

    samples = LETTERS + SAMPLES.partition(character)[0]
    samples = "".join(s for s in samples if kind_of(s) <= kind_of(character))
    return [] if character in LETTERS else [s for s in samples if s in LETTERS or is_alike(s)]


def _decomposes(character: str) -> bool:
    return len(unicodedata.normalize("NFD", character)) > 1


def unusual(text: str) -> tuple[str, ...]:
    """The characters that a reader may not know by sight."""
    return tuple(c for c in dict.fromkeys(text) if not (" " <= c <= "~" or c.isalpha()))


def named(character: str) -> str:
    name = unicodedata.name(character, CONTROLS.get(ord(character), ""))
    return f"U+{ord(character):04X} {name}".rstrip()


def quoted(text: str) -> str:
    if len(set(text)) == 1 and not "!" <= text[0] <= "~":
        return named(text[0]) + (f" ({len(text):,} times)" if len(text) > 1 else "")
    return json.dumps(text[:SHORT], ensure_ascii=False) + ("..." if len(text) > SHORT else "")
