"""Signs that a file with no sidecar or header is not the flat list of IDs that it is taken for.

They look at its first bytes only, so a file of any size opens in the same time. `TokenFile`
refuses by them, `inspect` warns by them, and PHP's Internal/Misreads.php has the same.
"""

import re

import numpy as np

from .errors import InvalidTokenFile

HEAD_BYTES = 8192
UPPER_HALF = 8  # no vocabulary in use has 8 * 65,536 tokens, so an ID's upper two bytes are less
LARGEST_ID = UPPER_HALF << 16
ENOUGH = 16

# Each is long enough that no real list of IDs starts with it.
SIGNATURES = {
    "a Git LFS pointer (`git lfs pull` fetches the data)": rb"version https://git-lfs",
    "a Megatron index, with no .bin file beside it": rb"MMIDIDX\0\0",
    "a safetensors file": rb".{4}\0{4}\{\s*\"",
    "a file from torch.save": rb"PK\x03\x04.{26,300}data\.pkl|\x80\x02\x8a\x0a\x6c\xfc\x9c\x46",
    "a .npz archive": rb"PK\x03\x04.{26,300}\.npy",
    "a ZIP archive": rb"PK\x03\x04.\0",
    "a pickle": rb"\x80[\x04\x05]\x95.{4}\0{4}",
    "an Arrow file": rb"ARROW1|\xff{4}.{3}\0.\0{3}",
    "a Parquet file": rb"PAR1\x15",
    "an HDF5 file": rb"\x89HDF\r\n",
    "a chunk of litgpt's PackedDataset": rb"LITPKDS",
    "compressed with gzip": rb"\x1f\x8b\x08[\0-\x1f].{4}[\0\x02\x04][\0-\x0d\xff]",
    "compressed with zstd": rb"\x28\xb5\x2f\xfd",
    "compressed with xz": rb"\xfd7zXZ\0",
    "compressed with bzip2": rb"BZh[1-9]1AY&SY",
}


def refuse(head: bytes, size: int, width: int | None, name: str) -> None:
    """A caller who gives the width is believed, unless the file names another format."""
    if kind := foreign_format(head, size):
        raise InvalidTokenFile(f"{name} is {kind}, and not a flat list of IDs")
    if width is None and looks_like_text(head):
        raise InvalidTokenFile(f"{name} looks like text, not IDs; `pack` makes a token file of it")
    if width is None and (found := apparent_width(head)) != 2:
        raise InvalidTokenFile(
            f"{name} has no sidecar, and looks like {found} bytes to an ID; "
            f"give --width {found} (in code, width={found}), or 2 if it is not"
        )


def foreign_format(head: bytes, size: int) -> str | None:
    """What the file is, if it is a format that holds more than IDs."""
    for name, signature in SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return name
    return "a litdata chunk" if _is_litdata(head, size) else None


def _is_litdata(head: bytes, size: int) -> bool:
    """It starts with a count of items, each one's offset, and then the file's size."""
    items, *numbers = np.frombuffer(head, "<u4", len(head) // 4).tolist() or [0]
    offsets = numbers[: items + 1]
    if not items or offsets[:1] != [4 * (items + 2)] or offsets != sorted(offsets):
        return False
    return bool(offsets[-1] == size or (len(offsets) <= items and offsets[0] < size))


def looks_like_text(head: bytes) -> bool:
    text = head.decode(errors="replace").rstrip("\ufffd")
    return len(text) >= ENOUGH and not re.search("[\0-\b\v\f\x0e-\x1f\ufffd]", text)


def apparent_width(head: bytes) -> int:
    """8 or 4 if the upper bytes of IDs that wide are empty or nearly so, and otherwise 2."""
    halves = np.frombuffer(head, "<u2", len(head) // 2)
    lower, upper = halves[0::2], halves[1::2]
    if len(halves) < 4 or not lower.any() or upper.max() >= UPPER_HALF:
        return 2
    if len(halves) >= 8 and not halves[2::4].any() and not halves[3::4].any():
        return 8
    # With a vocabulary of a few tokens, every ID is small at 2 bytes too.
    large = np.count_nonzero(lower >= UPPER_HALF)
    return 4 if large >= min(ENOUGH, len(lower) / 2) or not upper.any() else 2
