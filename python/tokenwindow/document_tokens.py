"""One document's IDs, in as little memory as its tokenizer allows."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from .adapters import AnyTokenizer
from .chunks import safe_chunks
from .documents import Document
from .errors import InvalidArgument, InvalidUtf8, SpecialToken, TooLarge
from .markers import Special
from .tokenizer import Tokenizer

MAX_UNBROKEN_BYTES = 1 << 22
MAX_WHOLE_BYTES = 1 << 24


def document_tokens(
    document: Document, tokenizer: AnyTokenizer, special: Special | None
) -> Iterator[tuple[str, NDArray[np.uint32]]]:
    """Each stretch of the document's text, with its IDs."""
    name, text = document
    try:
        for chunk in _chunks(text, tokenizer):
            yield chunk, _encoded(chunk, name, tokenizer, special)
    except TooLarge as error:
        raise TooLarge(f"{name}: {error}") from None


def _encoded(
    text: str, name: str, tokenizer: AnyTokenizer, special: Special | None
) -> NDArray[np.uint32]:
    try:
        tokens = tokenizer.encode_array(text, special)
    except (InvalidArgument, InvalidUtf8, SpecialToken) as error:
        raise type(error)(f"{name}: {error}") from None
    # Another's tokenizer may give an ID that does not fit the file's width.
    if not isinstance(tokenizer, Tokenizer) and tokens.max(initial=0) > tokenizer.max_id:
        raise InvalidArgument(f"{name}: the tokenizer gave ID {tokens.max()}, past its max_id")
    return tokens


def _chunks(text: str | Iterable[str], tokenizer: AnyTokenizer) -> Iterable[str]:
    """The cuts of F4 are safe only in our own encodings."""
    if not isinstance(tokenizer, Tokenizer):
        return [_whole([text] if isinstance(text, str) else text)]
    if isinstance(text, str):
        return [text]
    return safe_chunks(text, MAX_UNBROKEN_BYTES, tokenizer.encoding)


def _whole(blocks: Iterable[str]) -> str:
    kept, size = [], 0
    for block in blocks:
        kept.append(block)
        size += len(block.encode(errors="replace"))
        if size > MAX_WHOLE_BYTES:
            limit = f"up to {MAX_WHOLE_BYTES:,} bytes"
            raise TooLarge(f"this tokenizer takes a document whole, {limit}; split the document")
    return "".join(kept)
