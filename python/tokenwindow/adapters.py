"""Other tokenizers, behind the interface that pack, audit, Instructions and contexts use."""

from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import tiktoken
from numpy.typing import NDArray

from . import checks, hugging_face
from .errors import InvalidArgument, SpecialToken, UnknownToken
from .markers import Special, check_mode, refuse_markers
from .tables import table
from .tokenizer import Tokenizer, Tokens, check_text


class AdaptedTokenizer:
    """Any object with `encode(text)` and `decode(ids)`.

    Its `end_of_text` and `max_id` (or tiktoken's `eot_token` and `n_vocab`) are asked for only
    by work that needs them.
    """

    def __init__(self, inner: Any, end_of_text: int | str | None = None) -> None:
        self.inner = inner
        name = getattr(inner, "encoding", None)
        self.encoding: str = name if isinstance(name, str) else "custom"
        markers = getattr(inner, "special_tokens", None)
        self.special_tokens: dict[str, int] = markers if isinstance(markers, dict) else {}
        if isinstance(end_of_text, str):
            ids = self.encode(end_of_text, "allow")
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

    def encode(self, text: str, special: Special | None = None) -> list[int]:
        tokens: list[int] = self.encode_array(text, special).tolist()
        return tokens

    def encode_array(self, text: str, special: Special | None = None) -> NDArray[np.uint32]:
        check_mode(special)
        check_text(text)
        if special == "ordinary":
            return self._encode_ordinary(text)
        if special != "allow":
            obeyed = self._stated_end if special is None else None
            refuse_markers(text, (m for m, token in self.special_tokens.items() if token != obeyed))
        is_ours = isinstance(self.inner, Tokenizer)
        ids = self.inner.encode_array(text, "allow") if is_ours else self._ids("encode", text)
        # A tokenizer need not list its markers, and a normaliser can make one out of other text.
        if special == "reject" and self._stated_end is not None and self._stated_end in ids:
            raise SpecialToken(
                f"the text gives the end-of-text ID, {self.end_of_text}, which would split it; "
                'set special to "allow" if that is meant'
            )
        return ids

    def _encode_ordinary(self, text: str) -> NDArray[np.uint32]:
        """In some vocabularies, such as T5's, a marker is an ordinary token too."""
        ids = self._ids("encode_ordinary", text)
        for marker, token in self.special_tokens.items():
            if (token == self._stated_end or marker in text) and token in ids:
                raise SpecialToken(
                    f"this tokenizer cannot encode {marker} as plain text; take it out of the "
                    'text, or set special to "allow" for its ID'
                )
        return ids

    def _ids(self, method: str, text: str) -> NDArray[np.uint32]:
        return checks.id_array("the tokenizer's IDs", self._member(method)(text)).astype(np.uint32)

    @cached_property
    def _stated_end(self) -> int | None:
        try:
            return self.end_of_text
        except InvalidArgument:
            return None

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
