"""Other hosts' ways with numbers and text. A fault's edit can call these as `slips.name`."""

import json
import random
import re
import struct
import unicodedata
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

Ranges = list[list[int]]

normalize = unicodedata.normalize


def signed(value: int, bits: int) -> int:
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def float32(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0])


def php_falsy(value: object) -> bool:
    return not value or value == "0"


def coerced(value: Any) -> Any:
    """As a cast to an integer would have it."""
    return int(value or 0) if value is None or isinstance(value, str | float | bool) else value


def utf16_units(text: str) -> str:
    units = text.encode("utf-16-le")
    return "".join(chr(unit) for (unit,) in struct.iter_unpack("<H", units))


def from_utf16_units(units: str) -> str:
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def replace_each_byte(data: bytes) -> str:
    return re.sub("[\udc80-\udcff]", "\ufffd", data.decode(errors="surrogateescape"))


def blocks(items: Any, size: int) -> list[Any]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def array_seeded_draws(seed: int) -> Iterator[int]:
    generator = random.Random(seed % 2**32)
    return (generator.getrandbits(32) for _ in count())


def longest_matches(piece: bytes, ranks: dict[bytes, int]) -> list[int]:
    tokens, start = [], 0
    while start < len(piece):
        end = next(end for end in range(start + 128, start, -1) if piece[start:end] in ranks)
        tokens.append(ranks[piece[start:end]])
        start = end
    return tokens


def toggled(ranges: Ranges, changes: Ranges) -> Ranges:
    """The code points that are in just one of the two."""
    edges = sorted(_edges(ranges) ^ _edges(changes))
    return [[first, end - 1] for first, end in zip(edges[::2], edges[1::2], strict=True)]


def _edges(ranges: Ranges) -> set[int]:
    return {edge for first, last in ranges for edge in (first, last + 1)}


def of_unicode(version: str, classes: dict[str, Ranges]) -> dict[str, Ranges]:
    changes = json.loads(Path(__file__).with_name("unicode_versions.json").read_bytes())[version]
    return {name: toggled(ranges, changes.get(name, [])) for name, ranges in classes.items()}


def where(classes: dict[str, Ranges], keep: Callable[[int], bool]) -> dict[str, Ranges]:
    return {name: [r for r in ranges if keep(r[1])] for name, ranges in classes.items()}


def shifting_cache(pieces: list[str], merge: Callable[[str], list[int]]) -> Iterator[list[int]]:
    """PHP takes the key "1984" for an integer, and array_shift numbers such keys afresh."""
    cache: dict[str, list[int]] = {}
    for piece in pieces:
        if piece not in cache:
            if len(cache) == 256:
                numbers, kept = map(str, count()), list(cache.items())[1:]
                cache = {next(numbers) if _is_php_integer(key) else key: ids for key, ids in kept}
            cache[piece] = merge(piece)
        yield cache[piece]


_is_php_integer = re.compile("0|[1-9][0-9]{0,17}").fullmatch
