"""What token IDs stand for: the runner's one way to name, decode and show them.

>>> legend = Legend.of_encoding("gpt2")
>>> legend.name_of(995), legend.piece(995), legend.decode([15496, 995, 99999])
(' world', '·world', 'Hello world<99999?>')
"""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import tokenwindow
from tokenwindow.adapters import AnyTokenizer
from tokenwindow.tables import special_tokens, table

from .errors import CannotRun
from .terminal import printable

_VISIBLE = str.maketrans({" ": "·", "\n": "↵", "\t": "→"})

# A byte-level vocabulary spells a printable byte as itself, and the others from U+0100 on.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_OTHERS = [byte for byte in range(256) if byte not in _PRINTABLE]
BYTE_OF = {chr(b): b for b in _PRINTABLE} | {chr(256 + at): b for at, b in enumerate(_OTHERS)}


def visible(text: str, spaces: bool = True) -> str:
    """The text on one line, with a mark for each line end, tab and (if `spaces`) space."""
    if spaces:
        return printable(text.translate(_VISIBLE))
    return " ".join(map(visible, text.split(" ")))


@dataclass(frozen=True, eq=False)
class Legend:
    """`Legend()` knows no token. Every method takes any value, since a port may answer anything."""

    name: str = ""
    token_bytes: Callable[[int], bytes | None] | None = None
    # The vocabulary's own spellings, where they say more than the bytes do: "##ing".
    spellings: Mapping[int, str] = field(default_factory=dict)
    tokenizer: AnyTokenizer | None = None
    max_id: int | None = None
    end_of_text: int | None = None
    special_tokens: Mapping[str, int] = field(default_factory=dict)
    why_unknown: str = ""  # why it knows no token

    @classmethod
    def of_encoding(cls, name: str | None, end_of_text: int | str | None = None) -> "Legend":
        """It knows no token if the encoding is not ours, or its vocabulary is not fetched."""
        end = end_of_text if isinstance(end_of_text, int) else None
        if name is None or name not in table("encodings"):
            why = f"give the --tokenizer that {name} stands for"
            return cls(name or "", end_of_text=end, why_unknown=why)
        try:
            return cls.of_tokenizer(name, end_of_text)
        except tokenwindow.MissingVocabulary as error:
            special = special_tokens(name)
            end = special.get(str(end_of_text or "<|endoftext|>"), end)
            return cls(name, end_of_text=end, special_tokens=special, why_unknown=str(error))

    @classmethod
    def of_tokenizer(cls, source: Any, end_of_text: int | str | None = None) -> "Legend":
        """From a tokenizer.json, a model's folder, or any object that `as_tokenizer` takes."""
        tokenizer = tokenwindow.as_tokenizer(source, end_of_text)
        inner = getattr(tokenizer, "inner", tokenizer)
        ids: dict[str, int] = getattr(inner, "token_ids", {})
        spellings = {token: text for text, token in ids.items()}
        byte_level = "Ġ" in ids and tokenizer.name_of(ids["Ġ"]) == " "
        return cls(
            Path(source).name if isinstance(source, str | PathLike) else tokenizer.encoding,
            cache(_token_bytes(tokenizer, spellings, byte_level)),
            {} if byte_level else spellings,
            tokenizer,
            _if_stated(tokenizer, "max_id"),
            _if_stated(tokenizer, "end_of_text"),
            tokenizer.special_tokens,
        )

    @classmethod
    def of_names(cls, names: Mapping[int, str] | Callable[[int], str | None]) -> "Legend":
        """From a table of each ID's text, or a function that gives it (such as asking a port)."""
        name_of = names.get if isinstance(names, Mapping) else names

        def token_bytes(token: int) -> bytes | None:
            name = name_of(token)
            return None if name is None else name.encode(errors="backslashreplace")

        return cls(token_bytes=cache(token_bytes))

    def __bool__(self) -> bool:
        return self.token_bytes is not None

    def bytes_of(self, token: Any) -> bytes | None:
        """A token's share of the text, with the space before it. None for what is no token."""
        is_id = isinstance(token, Integral) and not isinstance(token, bool) and int(token) >= 0
        return self.token_bytes(int(token)) if is_id and self.token_bytes else None

    def name_of(self, token: Any) -> str | None:
        """The same as text. Part of a character shows as its bytes, such as \\xf0\\x9f."""
        data = self.bytes_of(token)
        return None if data is None else data.decode(errors="backslashreplace")

    def piece(self, token: Any) -> str:
        """One token to show by itself, safe to print."""
        name = self.name_of(token)
        return f"<{token}?>" if name is None else visible(self.spellings.get(int(token), name))

    def decode(self, tokens: Iterable[Any]) -> str:
        """The tokens' shares end to end. Pass it through `visible` to show it."""
        shares = ((token, self.bytes_of(token)) for token in tokens)
        data = b"".join(f"<{t}?>".encode() if share is None else share for t, share in shares)
        return data.decode(errors="replace")


def chosen_legend(
    encoding: str | None, tokenizer: Path | None, end_of_text: str | None = None
) -> Legend:
    """From a command's --encoding, --tokenizer and --end-of-text (a token's text or its ID)."""
    if encoding and tokenizer:
        raise CannotRun("give --encoding or --tokenizer, but not both")
    end = int(end_of_text) if end_of_text and end_of_text.isdecimal() else end_of_text
    return Legend.of_tokenizer(tokenizer, end) if tokenizer else Legend.of_encoding(encoding, end)


def _if_stated(tokenizer: AnyTokenizer, member: str) -> int | None:
    try:
        return int(getattr(tokenizer, member))
    except tokenwindow.InvalidArgument:
        return None


def _token_bytes(
    tokenizer: AnyTokenizer, spellings: Mapping[int, str], byte_level: bool
) -> Callable[[int], bytes | None]:
    inner = getattr(tokenizer, "inner", tokenizer)
    markers = {token: text for text, token in tokenizer.special_tokens.items()}
    # Decoded alone, a token loses the space before it, so it is decoded after a word.
    word, before = [], ""
    if spellings and not byte_level:
        with suppress(tokenwindow.TokenWindowError):
            word = tokenizer.encode("a")
            before = tokenizer.decode(word)

    def token_bytes(token: int) -> bytes | None:
        if (name := tokenizer.name_of(token)) is None:
            return None
        if hasattr(inner, "decode_bytes"):
            return bytes(inner.decode_bytes([token]))
        if token in markers:
            return markers[token].encode()
        if word:
            name = tokenizer.decode([*word, token]).removeprefix(before)
        spelling = spellings.get(token, "")
        # Only its spelling tells which part of a character a token holds.
        if re.fullmatch("<0x[0-9A-F]{2}>", spelling):
            return bytes.fromhex(spelling[3:5])
        if "\ufffd" in name and byte_level and BYTE_OF.keys() >= set(spelling):
            return bytes(map(BYTE_OF.__getitem__, spelling))
        return name.encode(errors="backslashreplace")

    return token_bytes
