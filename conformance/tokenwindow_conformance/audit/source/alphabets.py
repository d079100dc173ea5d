"""What rows and their source are compared as: token IDs if the source has those, or else text.

Text is compared as text because a pipeline may rightly cut it into other tokens, as when it
encodes a line or a message at a time.
"""

import re
from functools import cache

import numpy as np

from ...legend import visible
from ..blocks import Ids
from ..known_tokens import KnownTokens
from ..needles import Indices, Symbols

_SPACES, _LETTERS = "a  b\n\n\tc \n", "Ab e\u0301 \u00e9 \ufb01 \u4e2d \U0001f600"
_WHITE = b" \t\n\r\f\v"


class TokenAlphabet:
    unit = "token"
    shortest = 4  # anything shorter stands all over a source
    reach = 1  # a separator's length
    slack = 0  # what may be missing between two rows that follow on

    def __init__(self, known: KnownTokens) -> None:
        self._known = known

    def of_tokens(self, tokens: Ids) -> Symbols:
        return tokens

    def trimmed(self, symbols: Symbols) -> Symbols:
        return symbols

    def after_separators(self, symbols: Symbols) -> Indices:
        is_end = np.zeros(len(symbols), bool)
        for end in self._known.ends:
            is_end |= symbols == end
        return is_end.nonzero()[0] + 1

    def shown(self, symbols: Symbols) -> str:
        legend, ids = self._known.legend, symbols.tolist()
        return visible(legend.decode(ids), spaces=False) if legend else " ".join(map(str, ids))


class TextAlphabet:
    unit = "byte"
    shortest = 16
    reach = 16
    slack = 1  # some tokenizers put a space before every text

    def __init__(self, known: KnownTokens) -> None:
        legend = self._legend = known.legend
        self.keeps_spaces = self._round_trip(_SPACES) == _SPACES.encode()
        self._keeps_letters = self._round_trip(_LETTERS) == _LETTERS.encode()
        # A carriage return is left out on both sides, since reading a file may drop it.
        self._dropped = b"\r" if self.keeps_spaces else _WHITE
        self._bytes_of = cache(lambda token: legend.bytes_of(token) or b"\xff")

        def any_of(tokens: set[int | None]) -> bytes:
            names = [re.escape(self._bytes_of(token)) for token in tokens if token is not None]
            return b"|".join(names) or b"(?!)"

        self._separator = re.compile(any_of({*known.ends}))
        self._edge = re.compile(rb"\s|\xef\xbb\xbf|" + any_of({*known.ends, known.start}))

    def of_tokens(self, tokens: Ids) -> Symbols:
        return self._symbols(b"".join(map(self._bytes_of, tokens.tolist())))

    def of_text(self, text: str) -> Symbols:
        """As the tokenizer would leave it: some lowercase it, or join accents to their letters."""
        is_kept = self.keeps_spaces and self._keeps_letters
        return self._symbols(text.encode(errors="replace") if is_kept else self._round_trip(text))

    def trimmed(self, symbols: Symbols) -> Symbols:
        """Without the white space and the start and end tokens at its edges."""
        data, start = symbols.tobytes(), 0
        while match := self._edge.match(data, start):
            start = match.end()
        stop = len(data)
        for match in reversed(list(self._edge.finditer(data, max(start, stop - 200)))):
            if match.end() == stop:
                stop = match.start()
        return symbols[start:stop]

    def after_separators(self, symbols: Symbols) -> Indices:
        return np.array([m.end() for m in self._separator.finditer(symbols.tobytes())], np.intp)

    def shown(self, symbols: Symbols) -> str:
        return visible(symbols.tobytes().decode(errors="replace"), spaces=False)

    def _symbols(self, data: bytes) -> Symbols:
        return np.frombuffer(data.translate(None, self._dropped), np.uint8)

    def _round_trip(self, text: str) -> bytes:
        tokenizer = self._legend.tokenizer
        if tokenizer is None or not hasattr(getattr(tokenizer, "inner", tokenizer), "encode"):
            return text.encode(errors="replace")
        data = b"".join(
            self._legend.bytes_of(token) or b"" for token in tokenizer.encode(text, "allow")
        )
        return data if text.startswith(" ") else data.removeprefix(b" ")


Alphabet = TokenAlphabet | TextAlphabet
