"""Layouts: what a token file's header or sidecar says about it (F3, F7 to F9)."""

import ast
import json
import struct
from dataclasses import dataclass
from pathlib import Path

from ..errors import InvalidTokenFile
from ..text import read_text

NPY_MAGIC = b"\x93NUMPY"
NPY_LENGTH_BYTES = {b"\1\0": 2, b"\2\0": 4, b"\3\0": 4}  # by version
NPY_TYPES = ("|u1", "|i1", "<u2", "<i2", "<u4", "<i4", "<u8", "<i8")
MAX_NPY_HEADER = 10_000
LLM_C_HEADER = 1024
LLM_C_KINDS = {20240520: (1, 2), 20240801: (7, 4)}  # each magic number's version and width


@dataclass
class Header:
    """What a file says about itself, at its start or in its sidecar."""

    layout: str
    width: int
    count: int
    size: int = 0  # the bytes before the first ID
    signed: bool = False
    encoding: str | None = None


def find_header(data: bytes, sidecar: Path, width: int) -> Header:
    try:
        if sidecar.exists():
            return sidecar_header(read_text(sidecar))
        if data.startswith(NPY_MAGIC):
            return npy_header(data)
        if int.from_bytes(data[:4], "little") in LLM_C_KINDS:
            return llm_c_header(data)
    except (ValueError, TypeError, KeyError, SyntaxError, RecursionError) as error:
        raise InvalidTokenFile(f"the header or sidecar is not sound: {error!r}") from None
    return Header("bare", width, len(data) // width)


def sidecar_header(text: str) -> Header:
    fields = json.loads(text)
    kinds = [type(fields[key]) for key in ("format", "encoding", "width", "count")]
    if kinds != [int, str, int, int] or fields["format"] != 1 or fields["width"] not in (2, 4):
        raise ValueError("a sidecar has format 1, an encoding, a width of 2 or 4 and a count")
    return Header("bare", fields["width"], fields["count"], encoding=fields["encoding"])


def llm_c_header(data: bytes) -> Header:
    if len(data) < LLM_C_HEADER:
        raise ValueError("it is cut short")
    magic, version, count = struct.unpack_from("<3i", data)
    right_version, width = LLM_C_KINDS[magic]
    if version != right_version:
        raise ValueError(f"magic {magic} goes with version {right_version}, not {version}")
    return Header("llm.c", width, count, LLM_C_HEADER)


def npy_header(data: bytes) -> Header:
    start = 8 + NPY_LENGTH_BYTES[data[6:8]]
    length = int.from_bytes(data[8:start], "little")
    if length > MAX_NPY_HEADER or start + length > len(data):
        raise ValueError("it is too long, or cut short")
    fields = ast.literal_eval(data[start : start + length].decode())
    [count], kind = fields["shape"], fields["descr"]
    if type(count) is not int or kind not in NPY_TYPES:
        raise ValueError("the array is not a list of little-endian integers")
    return Header("npy", int(kind[2]), count, start + length, signed=kind[1] == "i")
