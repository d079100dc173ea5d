"""The symptoms that any result can have: wrong types, and each key's wrong value."""

from collections.abc import Iterator
from typing import Any

from ..protocol.messages import Json, same
from .changes import Words, changes, depth, leaves
from .symptom import Symptom

KINDS = {float: "floats", str: "strings", bool: "booleans", int: "integers", type(None): "nulls"}
NOUNS = {
    "batches": ("batch",),
    "passes": ("pass", "batch"),
    "parts": ("part",),
    "problems": ("problem",),
    "entries": ("entry",),
    "contexts": ("context",),
}


def type_symptoms(expected: Json, result: Json) -> Iterator[Symptom]:
    for key, right in expected.items():
        if key not in result:
            yield Symptom(f"{key} type", f"the result has no {key}")
            continue
        wanted, found = (set(map(type, leaves(value))) for value in (right, result[key]))
        if len(wanted) == 1 and (strange := found - wanted):
            name = (
                "the IDs"
                if key.startswith(("token", "input", "target"))
                else f"the values in {key}"
            )
            kinds = [
                " and ".join(sorted(KINDS.get(t, "objects") for t in ts))
                for ts in (strange, wanted)
            ]
            effect = "an embedding takes only integers, and a 32-bit float rounds a large ID"
            text = f"{name} are {kinds[0]}, not {kinds[1]}"
            yield Symptom("type", text, effect if name == "the IDs" else "")
        elif found and wanted and depth(right) != depth(result[key]):
            shapes = ["a single value", "a flat list", "a list of lists", "nested deeper"]
            got, right = (shapes[min(3, depth(value))] for value in (result[key], right))
            yield Symptom(f"{key} type", f"{key} is {got}, not {right}")


def as_integers(value: Any) -> Any:
    """So that a wrong type does not hide what else is wrong."""
    if isinstance(value, list):
        return [item if type(item) is int else as_integers(item) for item in value]
    if isinstance(value, dict):
        return {key: as_integers(item) for key, item in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value


def symptoms(args: Json, expected: Json, result: Json) -> Iterator[Symptom]:
    numbers = {name: n for name, n in (args | expected).items() if type(n) is int}
    for key, right in expected.items():
        if key in result and not same(right, result[key]):
            for other in expected:
                if same(expected[other], result[key]) and same(right, result.get(other)):
                    yield Symptom(key, " and ".join(sorted([key, other])) + " are swapped")
            is_batched = key in ("inputs", "targets") and depth(right) == 3
            words = Words(("batch",) if is_batched else NOUNS.get(key, ()), numbers)
            got = result[key]
            found = _bytes(right, got) if key == "hex" else changes(right, got, words)
            facet = "the file's IDs" if key == "hex" and "the file's IDs" in expected else key
            yield from (Symptom(facet, f"in {key}, {change}") for change in found)


def _bytes(right: str, got: Any) -> Iterator[str]:
    try:
        wanted, found = bytes.fromhex(right), bytes.fromhex(got)
    except (TypeError, ValueError):
        return
    if wanted == found:
        yield "the digits are not in lower case"
    for width in (2, 4):
        ids = [wanted[at : at + width] for at in range(0, len(wanted), width)]
        if found == b"".join(each[::-1] for each in ids):
            yield "each ID's bytes are reversed, as in big-endian order"
        for other in {1, 2, 4, 8} - {width}:
            if ids and found == b"".join(each.ljust(other, b"\0")[:other] for each in ids):
                yield f"each ID takes {other} bytes, not {width}"
