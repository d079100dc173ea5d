"""The arguments of reading, encoding and decoding."""

import re
from dataclasses import replace
from typing import Any

from tokenwindow_reference.tables import ENCODINGS, MODELS
from tokenwindow_reference.tokenizer import SPECIAL_MODES

from ..messages import Json
from .argument import Argument, Option, Request, Size, Text, between, one_of
from .values import (
    END_OF_TEXT,
    FEW,
    LENGTH,
    MAX_EXACT,
    NO_OR_YES,
    NOT_INTEGERS,
    NOT_LISTS,
    NOT_STRINGS,
    TEXT,
    choice,
    lengthened,
    listed,
    spoilt,
)

FILE_COST = 600
ORDINARY_IDS = 50_256  # every encoding has these
SPELT = (172, 253, 99, 240, 164, 103, 252)  # "🦒語" in every encoding, a byte to each ID
SAVED_AS = {"bom": NO_OR_YES, "line_end": Option(lf="\n", crlf="\r\n", cr="\r")}
NOT_UTF8 = {"latin-1": "e9", "cut-character": "f09fa6", "surrogate": "eda080", "overlong": "c080"}


def saved(r: Request, text: str) -> str:
    """The text as a file's bytes, in hex."""
    return (("\ufeff" if r["bom"] else "") + text.replace("\n", r["line_end"])).encode().hex()


def not_utf8(name: str) -> Json:
    def ending_in(data: str) -> Any:
        return lambda args: args[name] + data

    return {kind: ending_in(data) for kind, data in NOT_UTF8.items()}


def _text(r: Request) -> str:
    """It may end in one unbroken run, for which a tokenizer needs a path of its own."""
    return lengthened(r["content"], r["length"]) + "a" * int(r["run_length"])


def _files(r: Request) -> list[str]:
    def file(place: int) -> str:
        if r["files_differ"] == "one-empty" and place == odd:
            return ""
        is_plain = r["files_differ"] != "alike" and place != (odd + 1) % r["file_count"]
        return saved(r, f"{place}\n" if is_plain else _text(r))

    odd = r.dice.below(min(max(r["file_count"], 1), 4))
    return listed(r["file_count"], file, period=7)


def _known_ids(r: Request) -> list[int]:
    return listed(r["id_count"], r["id_kind"])


def _special_id(r: Request) -> int:
    markers = ENCODINGS[r["encoding"]]["special_tokens"]
    return int(r.dice.pick([markers[END_OF_TEXT], *list(markers.values())[:8], 64, 220]))


def _model(r: Request) -> str:
    """Only a prefix takes a suffix."""
    is_prefix = r["family"] in MODELS["prefixes"]
    return str(r["family"] + (lengthened(r["suffix"], r["length"]) if is_prefix else ""))


def _known(name: str) -> Argument:
    unknown = {"unknown": 2**18 + 64, "negative": -1, "ignored": -100, "past-32-bits": 2**32 + 64}
    parts = {
        "id_count": Size(few=between(3, 9), one=1, none=0),
        "id_kind": Option(
            any=lambda r: lambda place: r.dice.below(ORDINARY_IDS),
            bytes=lambda r: lambda place: r.dice.below(256),
            special=lambda r: lambda place: _special_id(r),
            spelt=lambda r: lambda place: SPELT[(place - 1) % len(SPELT)],
        ),
    }
    wrong = spoilt(name, unknown | {"huge": MAX_EXACT}) | spoilt(name, NOT_INTEGERS) | NOT_LISTS
    wrong |= {"one-more": lambda args: [*args[name], 64]}  # where two lists must be as long
    cost = {"input": lambda args: len(args["input"]) ** 2 // 2}.get(name, lambda args: 0)
    return Argument("[id]", _known_ids, parts, "D3", invalid=wrong, cost=cost)


ANY_ENCODING = choice("V1", sorted(ENCODINGS, key=lambda name: name != "gpt2"))
# Where encoding is one step of several, a narrow one and a wide one are crossed with everything.
ENCODING = replace(
    ANY_ENCODING, value=Option(gpt2="gpt2", wide="cl100k_base", any=one_of(*ENCODINGS))
)
_SPECIAL = choice("E6", SPECIAL_MODES)
SPECIAL = replace(_SPECIAL, invalid=_SPECIAL.invalid | {"marker-rejected": "reject"})
_TEXT_PARTS: dict[str, Option] = {"content": TEXT, "length": LENGTH, "run_length": LENGTH}
TO_ENCODE = Argument(
    "string",
    _text,
    _TEXT_PARTS,
    invalid=NOT_STRINGS,
)
TO_DECODE, CONTEXT_INPUT, CONTEXT_TARGET = map(_known, ("tokens", "input", "target"))
FILE = Argument(
    "hex",
    lambda r: saved(r, _text(r)),
    _TEXT_PARTS | SAVED_AS,
    "R4",
    invalid=not_utf8("hex"),
)
FILES = Argument(
    "[hex]",
    _files,
    {
        "file_count": Size(few=FEW, one=1, none=0),
        "files_differ": Option(yes="yes", one_empty="one-empty", no="alike"),
        **FILE.parts,
    },
    "R4",
    invalid=spoilt("files", NOT_UTF8),
    cost=lambda args: FILE_COST * len(args["files"]),
)
MODEL = Argument(
    "string",
    _model,
    {
        "family": Option(prefix=one_of(*MODELS["prefixes"]), name=one_of(*MODELS["names"])),
        "suffix": Text(none="", date="2024-08-06", another=one_of(*MODELS["prefixes"])),
        "length": LENGTH,
    },
    "V4",
    # A pattern made from the table could take a mark, such as a dot, for any character.
    [
        re.sub(r"[^\w-]", "-", known) + "x"
        for known in MODELS["prefixes"]
        if re.search(r"[^\w-]", known)
    ],
    invalid={"unknown": "llama", "empty": "", "upper-case": "GPT-4", "inherited": "toString"}
    | {"name-as-prefix": "davinci-x", "prefix-inside": "my-gpt-4-x", "padded": " gpt-4"}
    | NOT_STRINGS,
)
# Every vocabulary file is longer than 400,000 bytes, and none holds FF three times over.
DAMAGE = {
    "keep": Argument("integer?", Option(all=None, part=between(0, 400_000))),
    "offset": Argument("integer", Option(start=0), cost=lambda args: 400_000),
    "hex": Argument("hex", Option(none="", some="ffffff")),
}
