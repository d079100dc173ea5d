"""Other tokenizers, behind the interface that pack, audit, Instructions and contexts use."""

from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import tiktoken
from numpy.typing import NDArray

from . import checks, hugging_face
from .errors import InvalidArgument, UnknownToken
from .tables import table
from .tokenizer import MODES, Special, Tokenizer, Tokens, check_text, refuse_markers


class AdaptedTokenizer:
    """Any object with `encode(text)` and `decode(ids)`.

    Its `end_of_text` and `max_id` (or tiktoken's `eot_token` and `n_vocab`) are asked for only
    by work that needs them.
    """

    def __init__(self, inner: Any, end_of_text: int | str | None = None) -> None:
        self.inner = inner
        name = getattr(inner, "encoding", None)
        self.encoding: str = name if isinstance(name, str) else "custom"
        self.special_tokens: dict[str, int] = getattr(inner, "special_tokens", {})
        if isinstance(end_of_text, str):
            ids = self.encode(end_of_text)
            if len(ids) != 1 or self.decode(ids).strip() != end_of_text.strip():
                raise InvalidArgument(f"the end of text, {end_of_text!r}, is not one token")
            end_of_text = ids[0]
        if end_of_text is not None:
            self.end_of_text = checks.token_id("end_of_text", end_of_text)

    @cached_property
    def end_of_text(self) -> int:
        found = getattr(self.inner, "end_of_text", getattr(self.inner, "eot_token", None))
        if found is None:
            raise InvalidArgument(
                "the tokenizer does not say which token ends a text; name it with "
                "as_tokenizer(tokenizer, end_of_text=...) or --end-of-text"
            )
        return checks.token_id("end_of_text", found)

    @cached_property
    def max_id(self) -> int:
        if hasattr(self.inner, "n_vocab"):
            return checks.size("n_vocab", self.inner.n_vocab) - 1
        return checks.token_id("max_id", self._member("max_id"))

    @cached_property
    def start_tokens(self) -> list[int]:
        """The IDs that belong before a text that is a model's whole input. `encode` adds none."""
        return checks.integers("start_tokens", getattr(self.inner, "start_tokens", []))

    def encode(self, text: str, special: Special = "allow") -> list[int]:
        tokens: list[int] = self.encode_array(text, special).tolist()
        return tokens

    def encode_array(self, text: str, special: Special = "allow") -> NDArray[np.uint32]:
        checks.choice("special", special, MODES)
        check_text(text)
        if special != "allow" and not hasattr(self.inner, "encode_ordinary"):
            raise InvalidArgument(f"mode {special} needs a tokenizer with encode_ordinary(text)")
        if special == "reject":
            self._member("special_tokens")  # without them, nothing would ever be refused
            refuse_markers(text, self.special_tokens)
        encode = self._member("encode_ordinary" if special == "ordinary" else "encode")
        return checks.id_array("the tokenizer's IDs", encode(text)).astype(np.uint32)

    def decode(self, tokens: Tokens) -> str:
        ids = checks.integers("tokens", tokens)
        try:
            return checks.string("the decoded text", self._member("decode")(ids))
        except (LookupError, OverflowError) as error:
            raise UnknownToken(f"an ID is not in the vocabulary: {error}") from None

    def name_of(self, token: int) -> str | None:
        """One token's text, or None for an unknown ID."""
        if hasattr(self.inner, "name_of"):
            name: str | None = self.inner.name_of(token)
            return name
        bounded = hasattr(self.inner, "max_id") or hasattr(self.inner, "n_vocab")
        if token < 0 or (bounded and token > self.max_id):
            return None
        try:
            return self.decode([token])
        except UnknownToken:
            return None

    def _member(self, name: str) -> Any:
        if not hasattr(self.inner, name):
            raise InvalidArgument(f"the tokenizer, a {type(self.inner).__name__}, needs `{name}`")
        return getattr(self.inner, name)


class _Tiktoken:
    """tiktoken's own `encode` refuses special tokens, where ours allows them."""

    def __init__(self, engine: tiktoken.Encoding) -> None:
        self.engine, self.encoding, self.max_id = engine, engine.name, engine.max_token_value
        self.encode_ordinary, self.decode = engine.encode_ordinary, engine.decode
        self.decode_bytes = engine.decode_bytes
        self.special_tokens = {t: engine.encode_single_token(t) for t in engine.special_tokens_set}
        self.end_of_text = self.special_tokens.get("<|endoftext|>")

    def encode(self, text: str) -> list[int]:
        return self.engine.encode(text, allowed_special="all")


AnyTokenizer = Tokenizer | AdaptedTokenizer


def as_tokenizer(source: Any, end_of_text: int | str | None = None) -> AnyTokenizer:
    """Adapt ours, tiktoken's, Hugging Face's, your own, an encoding's name or a tokenizer.json.

    `end_of_text`, an ID or a token's text, replaces the one that the tokenizer names.

    >>> as_tokenizer("gpt2", end_of_text="\\n").end_of_text
    198
    """
    if isinstance(source, str) and source in table("encodings"):
        source = Tokenizer(source)
    if isinstance(source, AnyTokenizer) and end_of_text is None:
        return source
    if isinstance(source, AdaptedTokenizer):
        source = source.inner
    elif isinstance(source, tiktoken.Encoding):
        source = _Tiktoken(source)
    elif isinstance(source, str | PathLike):
        source = hugging_face.from_file(source)
    else:
        source = hugging_face.from_object(source) or source
    if not any(hasattr(source, method) for method in ("encode", "decode", "name_of")):
        kind = type(source).__name__
        raise InvalidArgument(f"a tokenizer needs encode(text) and decode(ids); {kind} has neither")
    return AdaptedTokenizer(source, end_of_text)
