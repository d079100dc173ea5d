"""The spec's character classes, from a Unicode database.

Run under a given Python, this records how that Python's Unicode differs from 16.0, which lets the
fault catalogue recognise a port that uses its host's tables.
"""

import json
import sys
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path

ROOT = Path(__file__).parents[2]
VERSIONS = ROOT / "conformance" / "tokenwindow_conformance" / "faults" / "unicode_versions.json"

MARKS = {"Mn", "Mc", "Me"}
CATEGORIES = {
    "letter": {"Lu", "Ll", "Lt", "Lm", "Lo"},
    "number": {"Nd", "Nl", "No"},
    "space": {"Zs", "Zl", "Zp", "space control"},
    "mark": MARKS,
    "upper": {"Lu", "Lt", "Lm", "Lo"} | MARKS,
    "lower": {"Ll", "Lm", "Lo"} | MARKS,
}
# The White_Space property is the three separator categories and these controls.
SPACE_CONTROLS = "\t\n\v\f\r\x85"


def members(category: Callable[[str], str]) -> dict[str, set[int]]:
    characters = map(chr, range(sys.maxunicode + 1))
    found = ["space control" if c in SPACE_CONTROLS else category(c) for c in characters]
    return {
        name: {point for point, its in enumerate(found) if its in wanted}
        for name, wanted in CATEGORIES.items()
    }


def as_ranges(points: Iterable[int]) -> list[list[int]]:
    ranges: list[list[int]] = []
    for point in sorted(points):
        if ranges and ranges[-1][1] == point - 1:
            ranges[-1][1] = point
        else:
            ranges.append([point, point])
    return ranges


def key_to_a_line(table: dict[str, object]) -> bytes:
    lines = [f'"{key}":{json.dumps(value)}'.replace(" ", "") for key, value in table.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


if __name__ == "__main__":
    pinned = json.loads((ROOT / "fixtures" / "tables" / "unicode-16.0.json").read_bytes())
    versions = json.loads(VERSIONS.read_bytes())
    versions[unicodedata.unidata_version.removesuffix(".0")] = {
        name: as_ranges(points ^ {p for low, high in pinned[name] for p in range(low, high + 1)})
        for name, points in members(unicodedata.category).items()
    }
    VERSIONS.write_bytes(key_to_a_line(dict(sorted(versions.items()))))
