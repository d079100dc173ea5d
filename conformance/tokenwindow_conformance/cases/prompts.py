"""Cases for Alpaca's template, masked prompts, mapped keys and the limits of JSON."""

import json
from dataclasses import replace
from itertools import product
from typing import Any

from tokenwindow_reference.extras.strict_json import MAX_NESTING

from ..fixtures.placeholders import repeat
from .draft import END_OF_TEXT, Cases, Draft
from .instructions import LONG_TOKENS

ENTRY = {"instruction": "Name it.", "input": "snow", "output": "White."}
DOLLY = {"instruction": "Name it.", "context": "The Wren sails.", "response": "Wren"}
DOLLY_KEYS = {"input": "context", "output": "response"}
BAD_TEMPLATES = {"unknown": "vicuna", "upper-case": "Alpaca", "null": None}
MASKED = Draft(
    "masked_batch",
    entries=[ENTRY],
    encoding="gpt2",
    max_length=None,
    ignore_index=-100,
    template="book",
    mask_prompt=True,
)


def cases() -> Cases:
    template = Draft("template", entry=ENTRY, template="alpaca")
    inputs = {"input": "snow", "empty": "", "null": None, "zero": "0", "space": " "}
    for name, text in inputs.items():
        why = "Alpaca's first sentence says whether there is an input."
        yield template(f"alpaca/{name}", "I6", why, entry=ENTRY | {"input": text})
    yield template("book", "I6", "The book has one first sentence.", template="book")
    yield from template.invalid("I6", template=BAD_TEMPLATES)
    yield from _masks()
    yield from _keys()
    yield from (replace(case, since=2) for case in _json_limits())


def _answering(*outputs: str) -> list[dict[str, str]]:
    return [{"instruction": "Go.", "output": output} for output in outputs]


def _masks() -> Cases:
    yield MASKED("two", "I7", "Each row has its own prompt.", entries=[ENTRY, *_answering("No")])
    alike = [ENTRY, *(ENTRY | {key: "a b c"} for key in ENTRY)]
    yield MASKED("one-field-apart", "I7", "Entries that share fields stay apart.", entries=alike)
    why = "The limit counts tokens, however long they are."
    yield MASKED("cut-long-tokens", "I7", why, entries=[LONG_TOKENS], max_length=40)
    yield MASKED("unmasked", "I7", "It is a choice.", mask_prompt=False, template="alpaca")
    yield MASKED("own-index", "I7", "The prompt becomes ignore_index.", ignore_index=-1)
    yield MASKED("empty-output", "I7", "The end of text is still scored.", entries=_answering(""))
    why = "The prompt's end is known by its place, not by a search."
    entry = {"instruction": f"{END_OF_TEXT}\n\n### Response:\né🦒", "output": "### Response:\nb"}
    yield MASKED("heading-in-fields", "I7", why, entries=[entry])
    echo = _answering("a\n\n### Response:\nb")
    yield MASKED("heading-in-output", "I7", why, entries=echo)
    why = "A token that spans the prompt's end is scored."
    yield MASKED("spanning/alpaca", "I7", why, entries=_answering("(a)"), template="alpaca")
    yield MASKED("spanning/book", "I7", why, entries=_answering("\n"))
    yield MASKED(
        "cl100k_base/spanning", "I7", why, entries=_answering("\na"), encoding="cl100k_base"
    )
    for length in (3, 42):
        yield MASKED(f"cut-{length}", "I7", "A cut row may score little.", max_length=length)
    yield from MASKED.invalid("X2", mask_prompt={"one": 1, "null": None})
    yield from MASKED.invalid("I6", template={"unknown": "vicuna"})


def _file(value: Any) -> str:
    return json.dumps(value).encode().hex()


def _keys() -> Cases:
    mapped = Draft("mapped_entries", hex=_file(DOLLY), keys=DOLLY_KEYS)
    yield mapped("dolly", "I8", "Dolly's names for the fields.")
    yield mapped("array", "I8", "An array is mapped too.", hex=_file([DOLLY, DOLLY]))
    yield mapped("none", "I8", "No mapping changes nothing.", hex=_file(ENTRY), keys={})
    why = "A mapped field is read from its new key alone."
    yield mapped("old-key-ignored", "I8", why, hex=_file(ENTRY), keys={"input": "context"})
    yield mapped("old-key-is-no-fallback", "I8", why, hex=_file(ENTRY))
    swapped = {"instruction": "output", "output": "instruction"}
    yield mapped("swapped", "I8", why, hex=_file(ENTRY), keys=swapped)
    yield mapped("one-key-twice", "I8", why, keys={"input": "response", "output": "response"})
    odd = {"instruction": "0", "output": ""}
    yield mapped("odd-keys", "I8", "Any string is a key.", hex=_file({"": "b", "0": "a"}), keys=odd)
    yield mapped("number", "I1", "A field is still a string.", hex=_file(DOLLY | {"context": 7}))
    extras: dict[str, Any] = {"other-field": {"context": "input"}, "number": {"input": 1}}
    keys = {name: DOLLY_KEYS | extra for name, extra in extras.items()}
    yield from mapped.invalid("I8", keys=keys | {"string": "context"})


def _entry_with(*parts: tuple[str, int], in_array: bool = False) -> Any:
    """An entry whose ignored key has these parts as its value."""
    opened = ("[" * in_array + '{"instruction":"a","output":"b","x":', 1)
    closed = ("}" + "]" * in_array, 1)
    return repeat(*((text.encode().hex(), count) for text, count in (opened, *parts, closed)))


def _json_limits() -> Cases:
    entries = Draft("entries", "entries/limits", hex="")
    why = "Nesting is counted from the outermost array or object."
    for in_array, depth in product((False, True), (MAX_NESTING, MAX_NESTING + 1, 100_000)):
        inner = depth - 1 - in_array
        file = _entry_with(("[", inner), ("]", inner), in_array=in_array)
        yield entries(f"{'array' if in_array else 'lines'}-{depth}-deep", "I9", why, hex=file)
    values = {
        "objects-too-deep": [('{"a":', MAX_NESTING), ("1", 1), ("}", MAX_NESTING)],
        "brackets-in-a-string": [('"\\"', 1), ("[{", 600), ('"', 1)],
        "many-shallow-arrays": [("[", 1), ("[],", 600), ("[]]", 1)],
        "5000-digits": [("9", 5000)],
        "huge-exponent": [("-1e999999", 1)],
        "last-key-counts": [('1,"output":7,"output":"c"', 1)],
        "replaced-surrogate": [('"\\ud800","x":1', 1)],
        "replaced-too-deep": [("[", MAX_NESTING), ("]", MAX_NESTING), (',"x":1', 1)],
        "escaped-backslash": [('"\\\\ud800","x":1', 1)],
    }
    for name, parts in values.items():
        yield entries(name, "I9", "JSON parsers differ here.", hex=_entry_with(*parts))
    why = "A huge number is not a string."
    yield entries("digits-as-output", "I1", why, hex=_entry_with(('1,"output":', 1), ("9", 5000)))
