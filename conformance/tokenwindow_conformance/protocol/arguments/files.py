"""The arguments that make up a token file."""

import json

from tokenwindow_reference.extras.layouts import LLM_C_KINDS

from .argument import Argument, Option, Request, Size, Text, between, same_as
from .specimens import bare, llm_c, npy
from .values import IDS, OTHER_KEYS, listed, with_decoys

SIDECAR_DECOYS = {"dtype": 4, "version": 2, "tokens": 1, "layout": "npy", "offset": 2}


def _id_count(r: Request) -> int:
    """With windows to cut, enough for the smallest part to hold one."""
    return int(r["id_count"] + 5 * r.get("max_length", 0) + r.get("stride", 0))


def _file(r: Request) -> str:
    layout, count, width = r["layout"], _id_count(r), r["id_width"]
    header, bits = b"", 8 * width
    if layout == "llm.c":
        magic = next(magic for magic, (_, wide) in LLM_C_KINDS.items() if wide == width)
        header = llm_c(count, magic, LLM_C_KINDS[magic][0])
    elif layout == "npy":
        kind = f"{'|' if width == 1 else '<'}{'i' if r['signed'] else 'u'}{width}"
        header, bits = npy(kind, (count,), r["npy_version"]), bits - (1 if r["signed"] else 0)
    # A port may leave a negative ID unnoticed until it is read, so there is none.
    ids = listed(count, lambda place: bare([r["ids"](place) % 2**bits], width))
    return (header + b"".join(ids)).hex()


def _sidecar(r: Request) -> str | None:
    fields = {"format": 1, "encoding": r["tokenizer"], "width": r["id_width"]}
    described = with_decoys(r, fields | {"count": _id_count(r)}, SIDECAR_DECOYS)
    return json.dumps(described).encode().hex() if r["layout"] == "sidecar" else None


TOKEN_FILE = {
    "hex": Argument(
        "hex",
        _file,
        {
            "layout": Option({name: name for name in ("sidecar", "bare", "llm.c", "npy")}),
            "id_width": Option(
                two=2,
                four=4,
                rare=lambda r: r.dice.pick((1, 8) if r["layout"] == "npy" else (2, 4)),
            ),
            "id_count": Size(some=between(5, 20), one=1, none=0),
            "ids": IDS,
            "signed": Option(no=False, yes=True),
            "npy_version": Option(first=1, later=between(2, 3)),
        },
        "F3",
        invalid={
            "cut": lambda args: args["hex"][:-2],
            "one-byte-more": lambda args: args["hex"] + "00",
        },
    ),
    "sidecar": Argument(
        "hex?",
        _sidecar,
        {"tokenizer": Text(gpt2="gpt2", wide="cl100k_base"), "other_keys": OTHER_KEYS},
        "F3",
    ),
    "width": Argument(
        "size?",
        Option(null=None, the_files=same_as("id_width")),
        rule="F7",
        boundaries=(2, 4),
        invalid={"one": 1, "eight": 8, "zero": 0, "string": "2", "true": True}
        | {"two-for-four": 2, "four-for-two": 4},
    ),
}
