"""Token files: flat little-endian IDs on disk, opened without being loaded (F1 to F3)."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InvalidArgument, InvalidTokenFile
from .text import StrPath, read_text

FORMAT = 1
WIDTHS = (2, 4)


def sidecar_path(path: Path) -> Path:
    return path.with_name(path.name + ".json")


def sidecar_bytes(encoding: str, width: int, count: int) -> bytes:
    fields = {"format": FORMAT, "encoding": encoding, "width": width, "count": count}
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


class TokenFile:
    """A file from `pack`, or a bare one such as nanoGPT's. Give it to Windows or to split.

    `width` is the bytes to an ID in a file without a sidecar: 2 unless you say 4.
    """

    def __init__(self, path: StrPath, width: int | None = None) -> None:
        if width is not None and (type(width) is not int or width not in WIDTHS):
            raise InvalidArgument(f"width must be 2 or 4 bytes, not {width!r}")
        self.path = Path(path)
        size = self.path.stat().st_size
        sidecar = _read_sidecar(sidecar_path(self.path))
        self.encoding: str | None = sidecar.get("encoding")
        self.width: int = sidecar.get("width", width or 2)
        if width not in (None, self.width):
            raise InvalidArgument(f"{path} has width {self.width} by its sidecar, not {width}")
        count = sidecar.get("count", -(-size // self.width))
        if size != count * self.width:
            raise InvalidTokenFile(
                f"{path} has {size} bytes, but {count} IDs of {self.width} bytes need "
                f"{count * self.width}: it was cut short or changed; pack it again"
            )
        dtype = f"<u{self.width}"
        self.tokens: NDArray[Any] = np.memmap(path, dtype, "r") if size else np.empty(0, dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return TokenFile, (self.path, self.width)  # a worker process maps the file for itself

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.tokens, dtype) if copy else np.asarray(self.tokens, dtype)

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, index: int | slice) -> Any:
        return self.tokens[index]


def _read_sidecar(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        sidecar = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InvalidTokenFile(f"{path} is not a sidecar: {error}") from None
    kinds = {"format": int, "encoding": str, "width": int, "count": int}
    if not isinstance(sidecar, dict) or type(sidecar.get("format")) is not int:
        raise InvalidTokenFile(f"{path} is not a sidecar: it has no format number")
    if sidecar["format"] != FORMAT:
        raise InvalidTokenFile(f"{path} has format {sidecar['format']}; upgrade tokenwindow")
    if (
        any(type(sidecar.get(k)) is not t for k, t in kinds.items())
        or sidecar["width"] not in WIDTHS
    ):
        raise InvalidTokenFile(f"{path} needs an encoding, a count and a width of 2 or 4")
    return sidecar
