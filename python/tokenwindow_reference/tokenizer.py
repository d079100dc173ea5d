"""Encoding and decoding: text becomes token IDs, and back (E1 to E7, D1 to D3)."""

import re
from pathlib import Path

from .checks import require, require_integers
from .errors import InvalidArgument, InvalidUtf8, SpecialToken, TooLarge, UnknownToken
from .merge import merge
from .pieces import split_pieces
from .tables import ENCODINGS, load_ranks, load_tokens, vocabulary_path

SPECIAL_MODES = ("allow", "ordinary", "reject")
END_OF_TEXT = "<|endoftext|>"
MAX_TEXT_BYTES = 2**30


class Tokenizer:
    def __init__(self, encoding: str, vocabulary: Path | None = None) -> None:
        require(str, encoding=encoding)
        if encoding not in ENCODINGS:
            raise InvalidArgument(f"unknown encoding {encoding!r}; known: {list(ENCODINGS)}")
        path = vocabulary or vocabulary_path(encoding)
        self.encoding = encoding
        self.ranks = load_ranks(encoding, path)
        self.bytes_of = load_tokens(encoding, path)
        self.special_tokens: dict[str, int] = ENCODINGS[encoding]["special_tokens"]
        self.end_of_text = self.special_tokens[END_OF_TEXT]

    def encode(self, text: str, special: str = SPECIAL_MODES[0]) -> list[int]:
        """Cut the text at its special tokens, and encode what lies between them.

        >>> Tokenizer("gpt2").encode("Hi<|endoftext|>")
        [17250, 50256]
        """
        if special not in SPECIAL_MODES:
            raise InvalidArgument(f"special must be one of {SPECIAL_MODES}, not {special!r}")
        require_text(text)
        if special == "ordinary":
            return self.encode_ordinary(text)

        tokens = []
        markers = "|".join(map(re.escape, self.special_tokens))
        for segment in re.split(f"({markers})", text):
            if segment not in self.special_tokens:
                tokens += self.encode_ordinary(segment)
            elif special == "allow":
                tokens.append(self.special_tokens[segment])
            else:
                raise SpecialToken(f"the text holds the special token {segment}")
        return tokens

    def encode_ordinary(self, text: str) -> list[int]:
        """Cut the text into pieces, and merge each. A special token is text like any other.

        >>> Tokenizer("gpt2").encode_ordinary("Hi<|endoftext|>")
        [17250, 27, 91, 437, 1659, 5239, 91, 29]
        """
        pieces = split_pieces(text, self.encoding)
        return [token for piece in pieces for token in merge(piece.encode(), self.ranks)]

    def decode_bytes(self, tokens: list[int]) -> bytes:
        r"""A token is bytes, and may be only a part of a character.

        >>> Tokenizer("gpt2").decode_bytes([47249])
        b'\xf0\x9f\x98'
        """
        require_integers(tokens)
        for position, token in enumerate(tokens):
            if token not in self.bytes_of:
                raise UnknownToken(f"ID {token} at position {position} is not in {self.encoding}")
        return b"".join(self.bytes_of[token] for token in tokens)

    def decode(self, tokens: list[int]) -> str:
        """Bytes that are not a whole character become U+FFFD.

        >>> gpt2 = Tokenizer("gpt2")
        >>> gpt2.decode([47249, 222]), gpt2.decode([47249])
        ('😀', '�')
        """
        # One character can span several tokens, so the bytes are joined before they are read.
        return self.decode_bytes(tokens).decode(errors="replace")


def require_text(text: str) -> None:
    require(str, text=text)
    try:
        size = len(text.encode())
    except UnicodeEncodeError as error:
        raise InvalidUtf8(f"the text holds a lone surrogate at {error.start}") from None
    if size > MAX_TEXT_BYTES:
        raise TooLarge(f"the text has {size} bytes; the limit is {MAX_TEXT_BYTES}")
