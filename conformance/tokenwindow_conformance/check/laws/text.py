"""What code does to a real text: it may clean it, and may not lose any."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import tokenwindow

from ...audit.findings import Finding
from ...legend import visible
from ...protocol.messages import Json

LENGTH = 16
_MARKER = "<|endoftext|>"
# Each ends in plain words, since a tail that fills no window is rightly dropped.
_TAIL = "And so the evening went by, one slow hour after another, until the lamps were put out and "
_TAIL += "the last of the guests had gone home along the shore"
DOCUMENTS = [
    "THE FERRY\n\nIt left Malmö at 6:45, with 1,204 passengers\nand a crate of oranges.\nOK\n\n"
    '"Will it rain?" asked Zoë. She hadn\'t packed a coat (or boots); nobody had!\n\n\n'
    "\tThe captain — a quiet man — said “perhaps”.  Then he said nothing… for 3 hours.\n"
    f"# Fares\n* adult: $12.50 & up <see deck_2> [50% off at https://example.org/a?b=c]\n{_TAIL}.",
    "Второй день был тихим. 海は静かだった。 Η θάλασσα ήταν ήρεμη 🙂\n"
    f"def knots(km_h):\n    return km_h / 1.852\nNo\nYes\nNo\n-\n42\n{_TAIL}, again.",
    # Code that decodes a file block by block splits one of these characters.
    "".join(chr(0x4E00 + 7 * n) for n in range(2900)) + f"\n{_TAIL}, at last.",
    f"A third report came by post\nand it was short.\n{_TAIL}, for good.",
]
# The markers fall at different places in a row, so that some row holds a whole one.
MARKED = "".join(f"{_TAIL}{', again' * n}.{_MARKER}" for n in range(8))
_CLEANINGS: dict[str, Callable[[str], str]] = {
    "changes its letter case": str.casefold,
    "normalizes its characters": lambda text: unicodedata.normalize("NFKD", text),
    "drops its accents": lambda text: "".join(c for c in text if not unicodedata.combining(c)),
    "straightens its quotes": lambda text: text.translate(str.maketrans("“”‘’—–", "\"\"''--")),
    "merges its spaces or blank lines": lambda text: re.sub(r"\s+", _merged, text).strip(),
}


def _merged(spaces: re.Match[str]) -> str:
    return "\n" if "\n" in spaces[0] else " "


@cache
def tokenizer() -> tokenwindow.Tokenizer:
    return tokenwindow.Tokenizer("gpt2")


def text_findings(cut: Json) -> Iterator[Finding]:
    source = "\n".join(cut["texts"])
    rows = _texts_of(cut)
    if any(_MARKER in row for row in rows):
        summary = f"{_MARKER} is encoded as plain text, and not as its own token"
        effect, fix = "the model does not learn where a document ends", "pass allowed_special"
        yield Finding("boundary", "fault", 1, summary, effect=effect, fix=fix)
    elif not _loss(rows, source, [], cut):
        return
    elif finding := _loss(rows, source, list(_CLEANINGS), cut):
        yield finding
    else:
        for cleaning in _CLEANINGS:
            if _loss(rows, source, [other for other in _CLEANINGS if other != cleaning], cut):
                yield Finding("cleaned", "note", 1, f"it cleans the text: it {cleaning}")


def marker_findings(cut: Json) -> Iterator[Finding]:
    """Only the author knows whether a marker in the text is meant to part documents."""
    if any(_MARKER in row for row in _texts_of(cut)):
        summary = f"{_MARKER} in a text is encoded as plain characters, and not as its own token"
        fix = "if that marker parts your documents, pass allowed_special"
        yield Finding("boundary", "note", 1, summary, fix=fix)


def _texts_of(cut: Json) -> list[str]:
    return [_text_of(*row) for row in zip(cut["inputs"], cut["targets"], strict=False)]


def _text_of(inputs: list[Any], targets: list[Any]) -> str:
    """A separator counts as a line end. A row may start or end inside a character."""
    ids = inputs + (targets[-1:] if targets[:-1] == inputs[1:] else [])
    ours, newline = tokenizer(), tokenizer().encode("\n")[0]
    ids = [n if type(n) is int and 0 <= n < ours.end_of_text else newline for n in ids]
    return ours.decode(ids).strip("\ufffd\n")


def _loss(rows: list[str], source: str, cleanings: list[str], cut: Json) -> Finding | None:
    def cleaned(text: str) -> str:
        for cleaning in cleanings:
            text = _CLEANINGS[cleaning](text)
        return text

    source, effect = cleaned(source), "the model learns from other text than you gave it"
    unseen = bytearray(not character.isspace() for character in source)
    for row in filter(None, map(cleaned, rows)):
        if (at := source.find(row)) < 0:
            right = max(n for n in range(len(row)) if row[:n] in source)
            at = source.find(row[:right]) + max(0, right - 20)
            had, has = source[at : at + 40], row[max(0, right - 20) :][:40]
            shown = f"text  …{visible(had, False)}…", f"row   …{visible(has, False)}…"
            summary = "its rows lose or change part of a real text"
            return Finding("altered", "fault", 1, summary, effect=effect, details=shown)
        while at >= 0:
            unseen[at : at + len(row)] = bytes(len(row))
            at = source.find(row, at + 1)
    # A character or two may fall between two rows.
    tails = source.replace(tail := cleaned(_TAIL), "\0" * len(tail))
    lost = [at for at, letter in enumerate(tails) if unseen[at] and letter != "\0"]
    lost = [at for at in lost if "\0" not in tails[max(0, at - 12) : at]]
    if cut["is_whole"] and sum(b - a < 3 for a, b in pairwise(lost)) > 8:
        details = (f"text  …{visible(source[lost[0] : lost[0] + 60], False)}…",)
        summary = f"{len(lost):,} characters of a real text are in no row"
        return Finding("lost", "fault", len(lost), summary, effect=effect, details=details)
    return None
