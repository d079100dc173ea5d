"""Everything that can be measured on one wrong answer, the most exact first."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tokenwindow_reference.tables import ENCODINGS

from ..fixtures.case import Case
from ..fixtures.outcome import Outcome
from ..protocol.messages import RAISED, UNREADABLE, UNSUPPORTED, Json, same
from . import rows, scoring
from .changes import changes, depth, leaves
from .finding import Finding, finding
from .texts import REWRITES

TYPES = {float: "floats", str: "strings", bool: "booleans", int: "integers", type(None): "nulls"}
SHAPES = ["a single value", "a flat list", "a list of lists", "nested deeper"]
SMALL_CASE = 3_000


def findings_of(outcome: Outcome, passes: list[Outcome]) -> list[Finding]:
    case, got = outcome.case, outcome.got or {}
    if "error" in got:
        is_ours = got["error"] in (UNSUPPORTED, RAISED, UNREADABLE)
        return [finding(f"error/{got['error']}" if is_ours else "error/refused")]
    found = list(_types(case.expected["result"], got["result"]))
    expected, result = (_readable(case, side["result"]) for side in (case.expected, got))
    if exact := rows.findings(case, result):
        return found + exact
    found += [*scoring.findings(case.args, expected, result), *_values(case, expected, result)]
    return [each for each in found if not is_refuted(each, passes)]


def is_refuted(found: Finding, passes: list[Outcome]) -> bool:
    """A rewrite, such as NFKC, is not at work if a text that it would change comes through."""
    if found.name != "text/rewritten":
        return False
    cases = (outcome.case for outcome in passes if outcome.case.size < SMALL_CASE)
    texts = (case.expected["result"].get("text", case.args.get("text", "")) for case in cases)
    return any(REWRITES[found["how"]](text) != text for text in texts)


def _types(expected: Json, result: Json) -> Iterator[Finding]:
    for key, right in expected.items():
        if key not in result:
            yield finding("type/missing", key=key)
            continue
        wanted, found = (
            {TYPES.get(kind, "objects") for kind in set(map(type, leaves(value)))}
            for value in (right, result[key])
        )
        if len(wanted) == 1 and (strange := found - wanted):
            yield finding("type/values", key=key, got=tuple(sorted(strange)), right=min(wanted))
        elif found and wanted and depth(right) != depth(result[key]):
            shape, right_shape = (SHAPES[min(3, depth(value))] for value in (result[key], right))
            yield finding("type/depth", key=key, got=shape, right=right_shape)


def _readable(case: Case, result: Json) -> Json:
    """A sidecar as its fields, and a packed file as its IDs."""
    result = dict(_as_integers(result))
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        result["sidecar"] = json.loads(result["sidecar"])
    with suppress(KeyError, TypeError, ValueError):
        if case.stage == "pack":
            largest = max(ENCODINGS[case.args["encoding"]]["special_tokens"].values())
            ids = _in_parts(bytes.fromhex(result["hex"]), 2 if largest < 2**16 else 4)
            result["the file's IDs"] = [int.from_bytes(each, "little") for each in ids]
    return result


def _as_integers(value: Any) -> Any:
    """So that a wrong type does not hide what else is wrong."""
    if isinstance(value, list):
        return [item if type(item) is int else _as_integers(item) for item in value]
    if isinstance(value, dict):
        return {key: _as_integers(item) for key, item in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _values(case: Case, expected: Json, result: Json) -> Iterator[Finding]:
    numbers = {name: n for name, n in (case.args | expected).items() if type(n) is int}
    for key, right in expected.items():
        if key not in result or same(right, got := result[key]):
            continue
        for other in expected:
            if same(expected[other], got) and same(right, result.get(other)):
                yield finding("keys/swapped", first=min(key, other), second=max(key, other))
        found = _bytes(right, got) if key == "hex" else changes(right, got, numbers)
        yield from (each.inside(finding("in/key", key=key)) for each in found)


def _bytes(right: str, got: Any) -> Iterator[Finding]:
    try:
        wanted, found = bytes.fromhex(right), bytes.fromhex(got)
    except (TypeError, ValueError):
        return
    if wanted == found and got.lower() == right:
        yield finding("bytes/upper-case")
    for width in (2, 4) if wanted != found else ():
        ids = _in_parts(wanted, width)
        if found == b"".join(each[::-1] for each in ids):
            yield finding("bytes/big-endian")
        for other in {1, 2, 4, 8} - {width}:
            if len(ids) > 1 and found == b"".join(each.ljust(other, b"\0")[:other] for each in ids):
                yield finding("bytes/width", got=other, right=width)


def _in_parts(data: bytes, width: int) -> list[bytes]:
    return [data[at : at + width] for at in range(0, len(data), width)]
