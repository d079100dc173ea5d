"""Where a token file's IDs start, and their type: by a header or an index (F7 to F9)."""

import struct
from ast import literal_eval
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, Literal, NamedTuple

import numpy as np

from .checks import MAX_ID
from .errors import InvalidTokenFile
from .megatron import find_index
from .text import BLOCK_BYTES

Layout = Literal["bare", "llm.c", "npy", "megatron"]
LLMC_HEADER_BYTES = 1024
LLMC_KINDS = {20240520: (1, "<u2"), 20240801: (7, "<u4")}  # by magic number: version and type
NPY_MAGIC = b"\x93NUMPY"
NPY_TEXT_STARTS: dict[tuple[int, ...], int] = {(1, 0): 10, (2, 0): 12, (3, 0): 12}  # by version
NPY_MAX_TEXT = 10_000
NPY_FIELDS = {"descr": str, "fortran_order": bool, "shape": tuple}
NPY_TYPES = ("|u1", "|i1", "<u2", "<i2", "<u4", "<i4", "<u8", "<i8")


class Header(NamedTuple):
    layout: Layout
    offset: int
    dtype: np.dtype[Any]
    ids: int


def bare(width: int, ids: int) -> Header:
    return Header("bare", 0, np.dtype(f"<u{width}"), ids)


def read_header(file: BinaryIO, name: str) -> Header | None:
    """None for a file that starts with no magic number."""
    start = file.read(2 * NPY_MAX_TEXT)
    if start.startswith(NPY_MAGIC):
        return _npy_header(start, name)
    if int.from_bytes(start[:4], "little") in LLMC_KINDS:
        return _llmc_header(start, name)
    return None


def megatron_header(path: Path, size: int) -> Header | None:
    """None for a file with no index beside it."""
    if (index := find_index(path)) is None:
        return None
    if index.data_bytes() != size:
        raise InvalidTokenFile(
            f"{path} has {size:,} bytes, but the last sequence of its Megatron index, "
            f"{index.path.name}, ends at {index.data_bytes():,}: one was cut short or changed"
        )
    return Header("megatron", 0, index.dtype, size // index.dtype.itemsize)


def _llmc_header(start: bytes, name: str) -> Header:
    if len(start) < LLMC_HEADER_BYTES:
        raise InvalidTokenFile(f"{name} is an llm.c shard that was cut short within its header")
    magic, version, ids = struct.unpack_from("<3i", start)
    known, dtype = LLMC_KINDS[magic]
    if version != known:
        raise InvalidTokenFile(f"{name} is an llm.c shard of version {version}, not {known}")
    return Header("llm.c", LLMC_HEADER_BYTES, np.dtype(dtype), ids)


def _npy_header(start: bytes, name: str) -> Header:
    version = tuple(start[6:8])
    if version not in NPY_TEXT_STARTS:
        raise InvalidTokenFile(f"{name} is a .npy file of the unknown version {version}")
    at = NPY_TEXT_STARTS[version]
    length = int.from_bytes(start[8:at], "little")
    fields = None
    if length <= NPY_MAX_TEXT and at + length <= len(start):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            fields = literal_eval(start[at : at + length].decode("latin-1"))
    if not isinstance(fields, dict) or {k: type(v) for k, v in fields.items()} != NPY_FIELDS:
        raise InvalidTokenFile(f"{name} is a .npy file with a cut or damaged header, or records")
    kind, shape = fields["descr"], fields["shape"]
    if kind not in NPY_TYPES or list(map(type, shape)) != [int]:
        raise InvalidTokenFile(
            f"{name} holds the type {kind[:20]!r} in the shape {shape}; "
            "IDs are a flat list of little-endian integers"
        )
    return Header("npy", at + length, np.dtype(kind), shape[0])


def check_ids(file: BinaryIO, header: Header, name: str) -> None:
    """Only a signed or an 8-byte type can hold what is no ID, so no other is read.

    A .npy file is read through (F9), and of any other only the first block.
    """
    if np.can_cast(header.dtype, np.uint32):
        return
    file.seek(header.offset)
    while block := file.read(BLOCK_BYTES):
        ids = np.frombuffer(block, header.dtype)
        for extreme in (int(ids.min()), int(ids.max())):
            if not 0 <= extreme <= MAX_ID:
                raise InvalidTokenFile(f"{name} holds {extreme}; an ID is from 0 to {MAX_ID}")
        if header.layout != "npy":
            return
