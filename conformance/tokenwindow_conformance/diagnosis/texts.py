"""How one text differs from another."""

import unicodedata
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import partial

from ..differences import common_ends
from .characters import SHORT
from .finding import Finding, finding

MAX_COMPARED = 400
ALIKE = 0.5  # the share of the shorter text that the other must hold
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


def text_changes(right: str, got: str) -> Iterator[Finding]:
    if right == got:
        return
    yield from (
        finding("text/rewritten", how=how) for how, f in REWRITES.items() if f(right) == got
    )
    if right.startswith(got) and len(got) > SHORT:
        yield finding("text/cut", length=len(got))
    old, new = first_edit(right, got)
    if old and new:
        yield finding("text/replaced", old=old, new=new)
    else:
        yield finding("text/dropped", old=old) if old else finding("text/added", new=new)


def first_edit(right: str, got: str) -> tuple[str, str]:
    """Unlike texts share a few letters by chance, so then the one replaces the other whole."""
    start, end = common_ends(right, got)
    right, got = right[start : len(right) - end], got[start : len(got) - end]
    matcher = SequenceMatcher(None, right[:MAX_COMPARED], got[:MAX_COMPARED], False)
    edits = [
        (right[first:last], got[got_first:got_last])
        for how, first, last, got_first, got_last in matcher.get_opcodes()
        if how != "equal"
    ]
    shared = sum(block.size for block in matcher.get_matching_blocks())
    are_alike = shared >= ALIKE * min(len(right), len(got), MAX_COMPARED)
    return edits[0] if are_alike or len(set(edits)) == 1 else (right, got)
