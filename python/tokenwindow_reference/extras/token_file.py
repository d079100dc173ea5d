"""Opening a token file (F3, F7, F10).

This says which IDs are right. The ports give the same ones without loading the file.
"""

from pathlib import Path

from ..errors import InvalidArgument, InvalidTokenFile
from .layouts import find_header


class TokenFile:
    def __init__(self, path: str | Path, width: int | None = None) -> None:
        if width is not None and (type(width) is not int or width not in (2, 4)):
            raise InvalidArgument(f"width must be 2 or 4, not {width!r}")
        data = Path(path).read_bytes()
        header = find_header(data, Path(f"{path}.json"), width or 2)
        if width not in (None, header.width):
            raise InvalidArgument(f"{path} says that its width is {header.width}, not {width}")
        if header.count < 0 or len(data) != header.size + header.count * header.width:
            raise InvalidTokenFile(f"{path} does not hold exactly {header.count} IDs")

        self.layout, self.width, self.encoding = header.layout, header.width, header.encoding
        self.tokens = [
            int.from_bytes(data[start : start + self.width], "little", signed=header.signed)
            for start in range(header.size, len(data), self.width)
        ]
        if not all(0 <= token < 2**32 for token in self.tokens):
            raise InvalidTokenFile(f"{path} holds a number that is not in 0 to 2^32 - 1")

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, part: slice) -> list[int]:
        return self.tokens[part]
