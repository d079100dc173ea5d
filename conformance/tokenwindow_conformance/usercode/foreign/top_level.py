"""Cutting PHP or JavaScript into its top-level statements."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from pygments.lexers.javascript import JavascriptLexer
from pygments.lexers.php import PhpLexer
from pygments.token import Comment, Other, String

_CONTINUATIONS = {"else", "elseif", "catch", "finally", "from", "in", "of", "instanceof", "extends"}
_OPEN_ENDED = {"export", "default", "async", "function", "class", "const", "let", "new", "extends"}
_PARTS = re.compile(r"<\?php|\?>|[\w$]+|=>|===?|\S")


@dataclass
class Piece:
    text: str = ""  # as written, with the space and comments before it
    parts: list[str] = field(default_factory=list)
    strings: list[str] = field(default_factory=list)

    @property
    def code(self) -> str:
        """Its words and signs with one space between, and without comments."""
        return " ".join(self.parts)


def pieces_of(file: Path) -> list[Piece]:
    is_php = file.suffix.lower() == ".php"
    text = file.read_text("utf-8-sig", "replace")
    pieces, depth, gap = [Piece()], 0, ""
    for _, kind, value in (PhpLexer if is_php else JavascriptLexer)().get_tokens_unprocessed(text):
        is_tag = is_php and kind is Comment.Preproc
        if kind is Other or (is_tag and depth == 0 and pieces[0].parts):  # the page around the code
            gap += "\n" * value.count("\n") if depth == 0 else value
            continue
        if not is_tag and (kind in Comment or kind is String.Doc or not value.strip()):
            gap += value
            continue
        is_string = kind in String and kind is not String.Interpol
        # Punctuation comes in runs, such as "});", which may hold a statement's end.
        for part in [value] if is_string or not re.fullmatch(r"[][(){};,]+", value) else value:
            piece = pieces[-1]
            if depth == 0 and piece.parts and _starts_anew(piece, part, gap, is_php):
                pieces.append(piece := Piece())
            piece.text, gap = piece.text + gap + part, ""
            if is_string:
                piece.strings += filter(None, [part.strip("'\"`")[:200]])
                piece.parts.append(
                    "'" + (part.strip("'\"") if is_php and part.strip("'\"").isidentifier() else "")
                )
            else:
                piece.parts += _PARTS.findall(part)
                depth += sum(map(part.count, "([{")) - sum(map(part.count, ")]}"))
    return pieces


def _starts_anew(piece: Piece, part: str, gap: str, is_php: bool) -> bool:
    last = piece.parts[-1]
    if part in _CONTINUATIONS or (part == "while" and piece.parts[0] == "do"):
        return False
    if last in (";", "<?php"):
        return True
    is_word = re.match(r"[\w$]|#\[", part) is not None
    if last == "}":
        return is_word
    ends_a_value = last not in _OPEN_ENDED and re.match(r"[\w$')\]]", last) is not None
    return not is_php and is_word and "\n" in gap and ends_a_value
