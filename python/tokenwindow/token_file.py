"""Token files: IDs on disk, opened without being loaded (F2, F3, F7 to F10)."""

import os
from functools import partial
from pathlib import Path
from stat import S_ISREG
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from . import checks, megatron, misreads
from .errors import InvalidArgument, InvalidTokenFile
from .file_view import FileView
from .layouts import Header, Layout, bare, check_ids, megatron_header, read_header
from .sidecar import PENDING, WIDTHS, find_sidecar, read_sidecar
from .text import StrPath


class TokenFile:
    """A file from `pack`, nanoGPT, llm.c, Megatron or `numpy.save`. Give it to Windows or split.

    `width` is the bytes to an ID in a file with no sidecar, header or index. Without it such a
    file is read at 2, or refused if it looks wider. `layout` tells which kind was found, and
    `encoding` is the sidecar's, if there is one. `spec_only` keeps to the spec's three layouts
    and two widths, and takes any other file for bare IDs.
    """

    def __init__(self, path: StrPath, width: int | None = None, spec_only: bool = False) -> None:
        widths = WIDTHS if checks.flag("spec_only", spec_only) else (*WIDTHS, 8)
        if width is not None and (width := checks.integer("width", width)) not in widths:
            raise InvalidArgument(f"width must be one of {widths}, not {width}")
        self.path = path = Path(path) if spec_only else megatron.data_path(Path(path))
        if not S_ISREG(self.path.stat().st_mode):
            raise InvalidTokenFile(f"{path} is not a regular file, so it cannot be mapped")
        with self.path.open("rb") as file:
            status = os.fstat(file.fileno())
            self.encoding, header = self._describe(file, status, width, spec_only)
            self.layout: Layout = header.layout
            self.width: int = header.dtype.itemsize
            if width not in (None, self.width):
                raise InvalidArgument(f"{path} says that it has width {self.width}, not {width}")
            needed = header.offset + header.ids * self.width
            if status.st_size != needed:
                raise InvalidTokenFile(
                    f"{path} has {status.st_size} bytes, but {header.ids} IDs of {self.width} "
                    f"bytes need {needed}: it was cut short or changed; pack or copy it again"
                )
            check_ids(file, header, str(path))
            self._stamp = status.st_ino, status.st_size, status.st_mtime_ns, self.width
            self._place = self.path.absolute(), width, self._stamp, spec_only
            self.tokens = self._map(file, header)

    def _describe(
        self, file: BinaryIO, status: os.stat_result, width: int | None, spec_only: bool
    ) -> tuple[str | None, Header]:
        found = find_sidecar(self.path)
        sidecar = read_sidecar(found) if found else None
        # If the name still leads to the data that we hold, no pack came between the two reads.
        if sidecar == PENDING or not os.path.samestat(status, self.path.stat()):
            raise InvalidTokenFile(
                f"{self.path} is being packed, or a pack was killed; wait, or pack it again"
            )
        if sidecar:  # what `pack` wrote is bare, even if its first IDs spell a magic number
            return sidecar["encoding"], bare(sidecar["width"], sidecar["count"])
        header = None if spec_only else megatron_header(self.path, status.st_size)
        header = header or read_header(file, str(self.path))
        if not header and not spec_only:
            file.seek(0)
            misreads.refuse(file.read(misreads.HEAD_BYTES), status.st_size, width, str(self.path))
        return None, header or bare(width or 2, -(-status.st_size // (width or 2)))

    def _map(self, file: BinaryIO, header: Header) -> NDArray[Any]:
        if not header.ids:
            return np.empty(0, header.dtype)
        # Signed IDs would be read through by every Windows, and Megatron's files are the largest.
        dtype = "<u4" if (header.layout, self.width) == ("megatron", 4) else header.dtype
        view = FileView(file, dtype, "r", header.offset, (header.ids,))
        view.origin = view.ctypes.data, view.dtype, partial(_tokens_again, *self._place)
        return view

    def __reduce__(self) -> tuple[Any, ...]:
        return _open_again, self._place  # a worker process maps the file for itself

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.tokens, dtype) if copy else np.asarray(self.tokens, dtype)

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, index: int | slice) -> Any:
        return self.tokens[index]


def _open_again(
    path: Path, width: int | None, stamp: tuple[int, ...], spec_only: bool
) -> TokenFile:
    file = TokenFile(path, width, spec_only)
    if file._stamp != stamp:
        raise InvalidTokenFile(f"{path} was replaced after it was opened; open it again")
    return file


def _tokens_again(*place: Any) -> NDArray[Any]:
    return _open_again(*place).tokens
