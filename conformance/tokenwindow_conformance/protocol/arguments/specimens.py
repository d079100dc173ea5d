"""Token files' bytes in each layout, sound or not, for golden cases and for fuzzing."""

import json
import struct
from typing import Any


def bare(tokens: list[int], width: int = 2) -> bytes:
    return b"".join((token % 256**width).to_bytes(width, "little") for token in tokens)


def sidecar(**changes: Any) -> bytes:
    fields = {"format": 1, "encoding": "gpt2", "width": 2, "count": 5} | changes
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def llm_c(count: int, magic: int = 20240520, version: int = 1) -> bytes:
    """A header. The IDs go after it."""
    return struct.pack("<3i", magic, version, count).ljust(1024, b"\0")


def npy(
    kind: str, shape: tuple[int, ...], version: int = 1, text: str = "", align: int = 64
) -> bytes:
    """A header as NumPy writes it, or one that holds `text`. The IDs go after it."""
    text = text or f"{{'descr': '{kind}', 'fortran_order': False, 'shape': {shape}, }}"
    length_bytes = 2 if version == 1 else 4
    text += " " * (-(8 + length_bytes + len(text) + 1) % align) + "\n"
    length = len(text).to_bytes(length_bytes, "little")
    return b"\x93NUMPY" + bytes([version, 0]) + length + text.encode()
