"""Encoding and decoding, on tiktoken (E1 to E7, D1 to D3)."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import checks, tables
from .chunks import safe_chunks
from .engines import merging_engine, piece_pattern, text_engine
from .errors import InvalidArgument, InvalidUtf8, UnknownToken
from .markers import Special, check_mode, refuse_markers
from .merge import merge_long
from .models import encoding_name_for_model
from .text import StrPath

Markers = Literal["all"] | Collection[str]
MARKER = re.compile(r"<\|\w+\|>")  # the shape of every special token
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
        self.special_tokens = dict(tables.special_tokens(checks.string("encoding", encoding)))
        self.encoding = encoding
        self._vocabulary = vocabulary
        self._ranks = Path(vocabulary) if vocabulary else tables.find_vocabulary(encoding)
        self._engine = text_engine(encoding, self._ranks)
        self.end_of_text = self._engine.eot_token
        self.start_tokens: list[int] = []  # these encodings put nothing before a text
        self.max_id = self._engine.max_token_value
        self.eot_token, self.n_vocab = self.end_of_text, self.max_id + 1  # tiktoken's names

    @classmethod
    def for_model(cls, model: str, vocabulary: StrPath | None = None) -> "Tokenizer":
        return cls(encoding_name_for_model(model), vocabulary)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.encoding, self._vocabulary)

    def encode(
        self,
        text: str,
        special: Special | None = None,
        *,
        allowed_special: Markers | None = None,
        disallowed_special: Markers | None = None,
    ) -> list[int]:
        """The text's IDs. Without `special`, <|endoftext|> is the only marker that it may hold.

        The two keywords are tiktoken's, and take the place of `special`.
        """
        if allowed_special is None and disallowed_special is None:
            tokens: list[int] = self.encode_array(text, special).tolist()
            return tokens
        if special not in (None, "allow"):
            raise InvalidArgument("give special, or tiktoken's keywords, but not both")
        check_text(text)
        found = self._markers_in(text)
        allowed = found if allowed_special == "all" else found & set(allowed_special or ())
        refused = found - allowed if disallowed_special in (None, "all") else disallowed_special
        refuse_markers(text, refused or ())
        ids: list[int] = self._encode(text, allowed).tolist()
        return ids

    def encode_ordinary(self, text: str) -> list[int]:
        return self.encode(text, "ordinary")

    def encode_array(self, text: str, special: Special | None = None) -> NDArray[np.uint32]:
        """The same IDs as a new array, at four bytes each."""
        check_mode(special)
        check_text(text)
        found = self._markers_in(text) if special != "ordinary" and "<|" in text else set()
        if found and special != "allow":
            refuse_markers(text, found if special == "reject" else found - {"<|endoftext|>"})
        return self._encode(text, found)

    def _markers_in(self, text: str) -> set[str]:
        """One search, so that an encoding with a thousand special tokens costs no more."""
        return {match[0] for match in MARKER.finditer(text) if match[0] in self.special_tokens}

    def _encode(self, text: str, allowed: set[str]) -> NDArray[np.uint32]:
        if len(text) <= LONG:
            return self._encode_chunk(text, allowed).copy()  # tiktoken's array is read-only
        step = LONG // 2
        blocks = (text[start : start + step] for start in range(0, len(text), step))
        chunks = safe_chunks(blocks, MAX_TEXT_BYTES, self.encoding)
        return np.concatenate([self._encode_chunk(chunk, allowed) for chunk in chunks])

    def _encode_chunk(self, chunk: str, allowed: set[str]) -> NDArray[np.uint32]:
        engine = self._engine
        # The engine knows an ID by one name only.
        if len(chunk) <= LONG and allowed <= engine.special_tokens_set:
            return engine.encode_to_numpy(chunk, allowed_special=allowed, disallowed_special=())
        tokens = []
        for segment in (
            re.split(f"({'|'.join(map(re.escape, allowed))})", chunk) if allowed else [chunk]
        ):
            if segment in allowed:
                tokens.append(self.special_tokens[segment])
            elif len(segment) <= LONG:
                tokens += engine.encode_ordinary(segment)
            else:
                for piece in piece_pattern(self.encoding).findall(segment):
                    tokens += merge_long(piece, merging_engine(self.encoding, self._ranks))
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


def check_text(text: str) -> None:
    # There are at least as many bytes as characters, so a huge text is refused uncopied.
    checks.within_limit("the text's length", len(checks.string("text", text)), MAX_TEXT_BYTES)
    try:
        checks.within_limit("the text's size in bytes", len(text.encode()), MAX_TEXT_BYTES)
    except UnicodeEncodeError as error:  # tiktoken would put U+FFFD there in silence
        raise InvalidUtf8(f"character {error.start} of the text is a lone surrogate") from None
