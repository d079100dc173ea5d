"""Reading: a file's bytes become text, whole or as a stream (R1 to R4)."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from .errors import InvalidArgument, InvalidUtf8

StrPath = str | PathLike[str]
Source = StrPath | BinaryIO
Progress = Callable[[int], object]
BLOCK_BYTES = 1 << 20


def read_text(path: StrPath, allow_nul: bool = False) -> str:
    """A UTF-8 file's text, without a leading BOM, and with LF for every line end.

    UTF-16 with no BOM can pass for UTF-8, so a NUL is refused unless `allow_nul` is set.
    """
    return "".join(stream_text(path, allow_nul=allow_nul))


def decode_file(data: bytes, name: str) -> str:
    """The same, for a file's bytes that came some other way."""
    return "".join(_without_nul(_decode_blocks(io.BytesIO(data), name), name))


def name_of(source: Source) -> str:
    name = source if isinstance(source, str | PathLike) else getattr(source, "name", "the stream")
    return "standard input" if name == "<stdin>" else str(name)


def stream_text(
    path: Source, progress: Progress | None = None, allow_nul: bool = False
) -> Iterator[str]:
    """The same text in blocks. `progress` is told how many bytes each block took."""
    with Path(path).open("rb") if isinstance(path, str | PathLike) else nullcontext(path) as file:
        if isinstance(file, io.TextIOBase):
            raise InvalidArgument("a file must be open for bytes, as sys.stdin.buffer is")
        blocks = _decode_blocks(file, name_of(path), progress)
        yield from blocks if allow_nul else _without_nul(blocks, name_of(path))


def _without_nul(blocks: Iterator[str], name: str) -> Iterator[str]:
    for block in blocks:
        if "\0" in block:
            raise InvalidArgument(
                f"{name} holds NUL bytes, so it is UTF-16 or is not text; save it as UTF-8"
            )
        yield block


def _decode_blocks(file: BinaryIO, name: str, progress: Progress | None = None) -> Iterator[str]:
    # Not "utf-8-sig": as a stream, it takes a file of half a BOM for an empty one.
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8")(), translate=True)
    bytes_read, at_start, at_end = 0, True, False
    while not at_end:
        block = file.read(BLOCK_BYTES)
        bytes_read += len(block)
        at_end = not block
        try:
            text = decoder.decode(block, final=at_end)
        except UnicodeDecodeError as error:
            offset = bytes_read - len(error.object) + error.start
            raise InvalidUtf8(f"{name} is not UTF-8 at byte {offset}; save it as UTF-8") from None
        yield text.removeprefix("\ufeff") if at_start else text
        at_start = at_start and not text
        if progress:
            progress(len(block))
