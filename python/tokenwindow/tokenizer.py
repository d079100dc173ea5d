"""Encoding and decoding, on tiktoken (E1 to E7, D1 to D3)."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
import tiktoken
from numpy.typing import NDArray

from . import checks, tables
from .chunks import safe_chunks
from .errors import InvalidArgument, InvalidUtf8, SpecialToken, UnknownToken
from .merge import merge_long
from .models import encoding_name_for_model
from .text import StrPath

Special = Literal["allow", "ordinary", "reject"]
Tokens = Sequence[int] | NDArray[Any]
MAX_TEXT_BYTES = 2**30
# A longer chunk holds a huge piece. On those tiktoken slows down, or overflows its regex stack.
LONG = 1 << 16


class Tokenizer:
    """One of OpenAI's encodings. It never uses the network.

    `vocabulary` is the path of a .tiktoken file; without it, the usual places are searched.

    >>> Tokenizer("gpt2").encode("a<|endoftext|>b")
    [64, 50256, 65]
    """

    def __init__(self, encoding: str = "gpt2", vocabulary: StrPath | None = None) -> None:
        self.special_tokens: dict[str, int] = dict(tables.definition(encoding)["special_tokens"])
        self.encoding = encoding
        self._vocabulary = vocabulary
        path = Path(vocabulary) if vocabulary else tables.find_vocabulary(encoding)
        self._engine = _engine(encoding, path)
        self.end_of_text = self._engine.eot_token
        self.max_id = self._engine.max_token_value

    @classmethod
    def for_model(cls, model: str, vocabulary: StrPath | None = None) -> "Tokenizer":
        return cls(encoding_name_for_model(model), vocabulary)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.encoding, self._vocabulary)

    def encode(self, text: str, special: Special = "allow") -> list[int]:
        tokens: list[int] = self.encode_array(text, special).tolist()
        return tokens

    def encode_array(self, text: str, special: Special = "allow") -> NDArray[np.uint32]:
        """The same IDs as an array, at four bytes each."""
        if special not in get_args(Special):
            raise InvalidArgument(f"special must be allow, ordinary or reject, not {special!r}")
        _check_text(text)
        if special == "reject":
            for marker in self.special_tokens:
                if marker in text:
                    raise SpecialToken(f"{marker} stands at character {text.index(marker)}")
        allowed = set(self.special_tokens if special == "allow" else ())
        if len(text) <= LONG:
            return self._encode_chunk(text, allowed)
        step = LONG // 2
        blocks = (text[start : start + step] for start in range(0, len(text), step))
        chunks = safe_chunks(blocks, MAX_TEXT_BYTES)
        return np.concatenate([self._encode_chunk(chunk, allowed) for chunk in chunks])

    def _encode_chunk(self, chunk: str, allowed: set[str]) -> NDArray[np.uint32]:
        engine = self._engine
        if len(chunk) <= LONG:
            return engine.encode_to_numpy(chunk, allowed_special=allowed, disallowed_special=())
        tokens = []
        markers = "|".join(map(re.escape, allowed))
        for segment in re.split(f"({markers})", chunk) if allowed else [chunk]:
            if segment in allowed:
                tokens.append(self.special_tokens[segment])
                continue
            for piece in _piece_pattern(self.encoding).findall(segment):
                tokens += merge_long(piece.encode(), engine)
        return np.array(tokens, dtype=np.uint32)

    def decode(self, tokens: Tokens) -> str:
        """The text, with U+FFFD for bytes that are not UTF-8, as where a window cuts an emoji."""
        return self.decode_bytes(tokens).decode("utf-8", "replace")

    def decode_bytes(self, tokens: Tokens) -> bytes:
        ids = checks.integers("tokens", tokens)
        try:
            return self._engine.decode_bytes(ids)
        except (KeyError, OverflowError):
            at = next(at for at, token in enumerate(ids) if self.name_of(token) is None)
            raise UnknownToken(f"ID {ids[at]} at position {at} is not in {self.encoding}") from None

    def name_of(self, token: int) -> str | None:
        """One token's text, or None for an unknown ID."""
        try:
            return self._engine.decode([token])
        except (KeyError, OverflowError):
            return None


def _check_text(text: str) -> None:
    # There are at least as many bytes as characters, so a huge text is refused uncopied.
    checks.within_limit("the text's length", len(checks.string("text", text)), MAX_TEXT_BYTES)
    try:
        checks.within_limit("the text's size in bytes", len(text.encode()), MAX_TEXT_BYTES)
    except UnicodeEncodeError as error:  # tiktoken would put U+FFFD there in silence
        raise InvalidUtf8(f"character {error.start} of the text is a lone surrogate") from None


@cache
def _engine(encoding: str, vocabulary: Path) -> tiktoken.Encoding:
    row = tables.definition(encoding)
    *plain, space_run, one_space = row["pattern"]
    # In one group, the alternatives without look-ahead become one automaton, at twice the speed.
    pattern = f"(?:{'|'.join(plain)})|{space_run}|{one_space}"
    return tiktoken.Encoding(
        encoding,
        pat_str=tables.spell_out_classes(pattern),
        mergeable_ranks=tables.read_ranks(encoding, vocabulary),
        special_tokens=row["special_tokens"],
    )


@cache
def _piece_pattern(encoding: str) -> re.Pattern[str]:
    pattern = "|".join(tables.definition(encoding)["pattern"]).replace(r"\z", r"\Z")
    return re.compile(tables.spell_out_classes(pattern))
