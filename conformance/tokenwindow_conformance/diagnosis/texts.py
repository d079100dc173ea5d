"""Saying how one text differs from another, by code point and name."""

import json
import unicodedata
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import partial
from itertools import takewhile
from operator import eq

MAX_COMPARED = 400
SHORT = 40
ALIKE = 0.5  # the share of the shorter text that the other must hold
CONTROLS = {0: "NULL", 9: "TAB", 10: "LINE FEED", 13: "CARRIAGE RETURN", 0x85: "NEXT LINE"}
REWRITES: dict[str, Callable[[str], str]] = {
    "trimmed at the end": str.rstrip,
    "trimmed at the start": str.lstrip,
    "trimmed": str.strip,
    "put in lower case": str.lower,
    "put in upper case": str.upper,
    "normalised to NFC": partial(unicodedata.normalize, "NFC"),
    "normalised to NFKC": partial(unicodedata.normalize, "NFKC"),
    "normalised to NFD": partial(unicodedata.normalize, "NFD"),
    "normalised to NFKD": partial(unicodedata.normalize, "NFKD"),
    "stripped of all but ASCII": lambda text: text.encode("ascii", "ignore").decode(),
    "read as Latin-1": lambda text: text.encode(errors="replace").decode("latin-1"),
}


def named(character: str) -> str:
    name = unicodedata.name(character, CONTROLS.get(ord(character), ""))
    return f"U+{ord(character):04X} {name}".rstrip()


def quoted(text: str) -> str:
    if len(set(text)) == 1 and not (text.isascii() and text.isalnum()):
        return named(text[0]) + (f" ({len(text):,} times)" if len(text) > 1 else "")
    return json.dumps(text[:SHORT], ensure_ascii=False) + "..." * (len(text) > SHORT)


def text_changes(right: str, got: str) -> Iterator[str]:
    if right == got:
        return
    yield from (f"the text is {how}" for how, rewrite in REWRITES.items() if rewrite(right) == got)
    if right.startswith(got) and len(got) > SHORT:
        yield f"the text is cut after {len(got):,} characters"
    if got and right.startswith(got) and len(set(right[len(got) - 1 :])) > 2:
        yield f"the text is cut at {quoted(right[len(got)])}"
    for character in sorted(set(right) & set(got)) if len(right) <= MAX_COMPARED else ():
        if len(right) != len(got) and right.replace(character, "") == got.replace(character, ""):
            amount = "many" if len(got) > len(right) else "few"
            yield f"there are too {amount} of {quoted(character)}"
    start = len(list(takewhile(bool, map(eq, right, got))))
    end = len(list(takewhile(bool, map(eq, right[start:][::-1], got[start:][::-1]))))
    right, got = right[start : len(right) - end], got[start : len(got) - end]
    if max(len(right), len(got)) > MAX_COMPARED:
        return
    old, new = _first_edit(right, got)
    if old and new:
        yield f"{quoted(old)} becomes {quoted(new)}"
        yield f"{quoted(new[0])} stands in place of other characters"
    else:
        verb = "dropped" if old else "added"
        yield f"{quoted(old or new)} is {verb}"
        yield (
            f"{quoted((old or new)[0])} is {verb}"
            if len(set(old or new)) == 1
            else f"text is {verb}"
        )


def _first_edit(right: str, got: str) -> tuple[str, str]:
    """Unlike texts share a few letters by chance, so then the one replaces the other whole."""
    matcher = SequenceMatcher(None, right, got, False)
    edits = [
        (right[first:last], got[got_first:got_last])
        for how, first, last, got_first, got_last in matcher.get_opcodes()
        if how != "equal"
    ]
    shared = sum(block.size for block in matcher.get_matching_blocks())
    are_alike = shared >= ALIKE * min(len(right), len(got))
    return edits[0] if are_alike or len(set(edits)) == 1 else (right, got)
