"""Token files: documents become flat little-endian IDs on disk (F1, F2).

This says which bytes are right. The ports write the same ones as a stream, and add the sidecar.
"""

from pathlib import Path

from .sequences import join_documents
from .text import read_text
from .tokenizer import Tokenizer


def pack(paths: list[Path], output: Path, tokenizer: Tokenizer) -> None:
    documents = [tokenizer.encode(read_text(path)) for path in paths]
    tokens = join_documents(documents, tokenizer.end_of_text)
    width = 2 if max(tokenizer.bytes_of) < 2**16 else 4
    output.write_bytes(b"".join(token.to_bytes(width, "little") for token in tokens))
