"""Packing: documents become flat little-endian IDs on disk (F1 to F3, F6).

This says which bytes are right. The ports write the same ones as a stream.
"""

import json
from pathlib import Path

from ..checks import require_choice
from ..text import read_text
from ..tokenizer import SPECIAL_MODES, Tokenizer
from .sequences import SEPARATORS, join_documents


def pack(
    paths: list[Path],
    output: Path,
    tokenizer: Tokenizer,
    special: str = "allow",
    separator: str = "between",
) -> None:
    require_choice(SPECIAL_MODES, special=special)
    require_choice(SEPARATORS, separator=separator)
    documents = [tokenizer.encode(read_text(path), special) for path in paths]
    tokens = join_documents(documents, tokenizer.end_of_text, separator)
    width = 2 if max(tokenizer.bytes_of) < 2**16 else 4
    output.write_bytes(b"".join(token.to_bytes(width, "little") for token in tokens))
    fields = {"format": 1, "encoding": tokenizer.encoding, "width": width, "count": len(tokens)}
    Path(f"{output}.json").write_bytes(json.dumps(fields, separators=(",", ":")).encode() + b"\n")
