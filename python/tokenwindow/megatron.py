"""Megatron-LM's pair of files: the IDs in NAME.bin, and their type and sequences in NAME.idx.

After its header the index has each sequence's length (int32), each one's byte offset in the data
(int64), the sequence at which each document ends (int64), and perhaps a byte for each sequence.
"""

import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import InvalidTokenFile

MAGIC = b"MMIDIDX\0\0"
HEADER = struct.Struct("<9sQBQQ")  # magic, version, type, sequences, document ends
TYPES = {1: "u1", 2: "i1", 3: "<i2", 4: "<i4", 5: "<i8", 8: "<u2"}  # 6 and 7 are floats


class Index(NamedTuple):
    path: Path
    dtype: np.dtype[Any]
    lengths: NDArray[np.int32]
    offsets: NDArray[np.int64]
    document_ends: NDArray[np.int64]  # they start with 0

    def data_bytes(self) -> int:
        """The size that the data must have, going by the last sequence."""
        if not len(self.lengths):
            return 0
        return int(self.offsets[-1]) + int(self.lengths[-1]) * self.dtype.itemsize


def data_path(path: Path) -> Path:
    """The .bin file, given either of the pair."""
    is_index = path.suffix == ".idx" and path.with_suffix(".bin").exists() and _has_magic(path)
    return path.with_suffix(".bin") if is_index else path


def find_index(data: Path) -> Index | None:
    """Beside the name as given, or else beside the file that it links to."""
    for path in (data, data.resolve()):
        if path.suffix == ".bin" and _has_magic(path.with_suffix(".idx")):
            return _read(path.with_suffix(".idx"))
    return None


def _has_magic(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _read(path: Path) -> Index:
    raw = np.memmap(path, np.uint8, "r")
    start = raw[: HEADER.size].tobytes().ljust(HEADER.size, b"\0")
    _, version, code, sequences, ends = HEADER.unpack(start)
    offsets_at = HEADER.size + 4 * sequences
    ends_at = offsets_at + 8 * sequences
    if version != 1 or len(raw) - ends_at - 8 * ends not in (0, sequences):
        raise InvalidTokenFile(f"{path} is a Megatron index that is cut short, or not of version 1")
    if code not in TYPES:
        raise InvalidTokenFile(f"{path} is a Megatron index of data that is not integers")
    return Index(
        path,
        np.dtype(TYPES[code]),
        np.frombuffer(raw, "<i4", sequences, HEADER.size),
        np.frombuffer(raw, "<i8", sequences, offsets_at),
        np.frombuffer(raw, "<i8", ends, ends_at),
    )
