"""The arguments of instruction data: entries, their files and their templates."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ..messages import Json
from .argument import Argument, Option, Request, Size, Text, between
from .text import SAVED_AS, not_utf8, saved
from .values import (
    FEW,
    LENGTH,
    OTHER_KEYS,
    TEXT,
    choice,
    lengthened,
    listed,
    size,
    with_decoys,
)

FIELDS = ("instruction", "input", "output")
ABSENT = object()
ENTRY_COST = 400  # for encoding the template
DECOYS = dict.fromkeys(("text", "prompt", "context", "response", "completion", "system"), "?")
NOT_TEXTS = {"number": 42, "zero": 0, "true": True, "false": False, "list": [], "object": {"a": 1}}


def _entry(r: Request, place: int = 0) -> Json:
    """The first has the chosen fields, the next three differ in one, and the rest are short."""
    fields = {key: r[f"{key}_text"] for key in FIELDS}
    if place == 0:
        for key, text in fields.items():
            if length := r[f"{key}_length"]:
                fields[key] = lengthened(text if isinstance(text, str) else "", length)
    elif place > 3 or r["entry_count"] > 20:
        fields = {"instruction": "on " * (place % 5), "output": str(place)}
    else:
        fields[FIELDS[-place % 3]] = " ".join(str(place) * (place % 5 + 1))
    keys = r.get("keys", {})
    # A field that is mapped leaves its own key free for a decoy.
    decoys = DECOYS | dict.fromkeys(keys, "?") | {"id": 7, "history": [["a", "b"]]}
    entry = {keys.get(key, key): text for key, text in fields.items()}
    entry = entry if place else with_decoys(r, entry, decoys)
    return {key: value for key, value in entry.items() if value is not ABSENT}


def _entries(r: Request) -> list[Json]:
    return listed(r["entry_count"], lambda place: _entry(r, place), period=3)[::-1]


def _file(r: Request) -> str:
    layout, entries = r["layout"], _entries(r)
    opening, between_entries, closing = layout
    written: dict[int, str] = {}  # a long list repeats a few entries
    for entry in entries:
        if id(entry) not in written:
            written[id(entry)] = r["spelling"](entry)
    text = opening + between_entries.join(written[id(entry)] for entry in entries) + closing
    return saved(r, text)


def _needlessly_escaped(entry: Json) -> str:
    text = json.dumps(entry, separators=(" , ", " : ")).replace("/", "\\/")
    return text.replace('"input" :', '"\\u0069\\u006Eput" :')


def _not_entries() -> Json:
    sound = {"instruction": "a", "input": "b", "output": "c"}
    entries: Json = {"list": ["a", "b", "c"], "text": "a", "null": None}
    for key in FIELDS:
        entries |= {f"{key}-{kind}": sound | {key: bad} for kind, bad in NOT_TEXTS.items()}
    for key in ("instruction", "output"):
        entries[f"{key}-null"] = sound | {key: None}
        entries[f"{key}-missing"] = {k.title() if k == key else k: v for k, v in sound.items()}
    return entries


def _followed_by(entry: Any) -> Callable[[Json], list[Any]]:
    return lambda args: [*args["entries"], entry]


def _file_of(entry: Any) -> str:
    return f'{{"instruction":"a","output":"b"}}\n{json.dumps(entry)}'.encode().hex()


def _half_pairs() -> Json:
    """Half of a surrogate pair, in each spelling, where it is read and where it is not."""
    opening = '{"instruction":"a",'
    places = {
        "field": '"output":"%s"',
        "other": '"output":"b","a":["%s"]',
        "key": '"output":"b","%s":1',
    }
    return {
        f"half-pair-{place}-{number}": (opening + rest % half + "}").encode().hex()
        for place, rest in places.items()
        for number, half in enumerate((r"\ud83e", r"\uD83E", r"\udd92", r"\uDD92"))
    }


_TEXTS = Text({name: TEXT[name] for name in ("words", "empty", "awkward")})
ENTRY = Argument(
    "object",
    _entry,
    {
        "instruction_text": _TEXTS,
        "input_text": Text(_TEXTS, null=None, absent=lambda r: ABSENT),
        "output_text": Text(_TEXTS, marked=TEXT["marked"]),
        **{f"{key}_length": LENGTH for key in FIELDS},
        "other_keys": OTHER_KEYS,
    },
    "I1",
    invalid=_not_entries(),
)
ENTRIES = Argument(
    "[object]",
    _entries,
    ENTRY.parts | {"entry_count": Size(few=FEW, one=1)},
    "I1",
    invalid={kind: _followed_by(entry) for kind, entry in ENTRY.invalid.items()},
    cost=lambda args: ENTRY_COST * len(args["entries"]) + 4 * len(str(args["entries"][-1])),
)
ENTRY_FILE = Argument(
    "hex",
    _file,
    {
        **ENTRIES.parts,
        "layout": Option(
            lines=("", "\n", "\n"),
            blank_lines=("\n \t\n ", " \n\n", ""),
            array=("[", ",", "]"),
            spaced_array=(" \t\n[\n ", " ,\n\n ", "\n]\n"),
        ),
        "spelling": Option(
            raw=lambda r: partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            escaped=lambda r: json.dumps,
            needlessly_escaped=lambda r: _needlessly_escaped,
        ),
        **SAVED_AS,
    },
    "I4",
    invalid={"empty": "", "cut": lambda args: args["hex"] + b'{"output":'.hex()}
    | not_utf8("hex")
    | _half_pairs()
    | {kind: _file_of(entry) for kind, entry in ENTRY.invalid.items()},
)


def _plainest(name: str) -> Option:
    return Option(list(ENTRY_FILE.parts[name].items())[:1])


# How a file was saved is the business of `entries`, and awkward prompts that of `masked_batch`.
DATASET_FILE = replace(
    ENTRY_FILE,
    parts=ENTRY_FILE.parts
    | {name: _plainest(name) for name in (*SAVED_AS, "layout", "spelling", "other_keys")}
    | {"instruction_text": _plainest("instruction_text")}
    | {"input_text": Option(_plainest("input_text"), empty="")}
    | {"entry_count": Size(some=between(5, 9))},
    invalid={kind: ENTRY_FILE.invalid[kind] for kind in ("empty", "cut", "latin-1", "null")},
    cost=lambda args: 2 * len(args["hex"]),
)
KEYS = Argument(
    "object",
    lambda r: r["mapping"],
    {
        "mapping": Option(
            one=lambda r: {r.dice.pick(FIELDS): r["key"]},
            none={},
            dolly={"input": "context", "output": "response"},
            rotated={"instruction": "input", "input": "output", "output": "instruction"},
        ),
        "key": Text(word="question"),
    },
    "I8",
    invalid={"other-field": {"context": "input"}, "number": {"input": 1}, "string": "context"},
)
TEMPLATE = choice("I6", ("book", "alpaca"))
ROW_LIMIT = size(
    Size(
        null=None,
        in_the_prompt=between(1, 25),
        near_the_end=lambda r: (
            r.dice.between(32, 60) + sum(r[f"{key}_length"] for key in FIELDS) // 6
        ),
    ),
    nullable=True,
)
