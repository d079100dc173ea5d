"""The arguments of windows, rows and conventions."""

from dataclasses import replace

from tokenwindow_reference.tables import CONVENTIONS

from ..messages import Json
from .argument import Argument, Option, Request, Size, Together, between, one_of, same_as
from .loaders import FILLING, SHARING, STEPS, item_count
from .values import (
    HUGE,
    IDS,
    NOT_IDS,
    NOT_INTEGERS,
    NOT_LISTS,
    NOT_SIZES,
    NOT_STRINGS,
    TEXT,
    WIDE_IDS,
    choice,
    flag,
    identifier,
    listed,
    size,
    some_id,
    spoilt,
    widest_ids,
)

ONE_TOKEN_WORDS = " a b c d e f g h i j k"
DEFAULT_OPTIONS: Json = CONVENTIONS["book"]["options"]


def _stride(r: Request) -> int:
    fixed = CONVENTIONS[r.get("name", "book")]["stride"] == "length+1"
    return int(r.get("stride", r["max_length"] + (1 if fixed else 0)))


def token_count(r: Request, whole_rows: int) -> int:
    """As many tokens as give so many whole rows, and the chosen number over."""
    options = CONVENTIONS[r.get("name", "book")]["options"]
    span = r["max_length"] + (1 if r.get("last_target", options["last_target"]) == "next" else 0)
    over = r["left_over"]
    stream = (whole_rows - 1) * _stride(r) + span + over if whole_rows else span - 1 - over
    has_prefix = r.is_given("prefix") or options["prefix"] is not None
    return int(max(stream, 1) - (1 if has_prefix else 0))


def _words(r: Request) -> str:
    whole, rest = divmod(token_count(r, item_count(r)), len(ONE_TOKEN_WORDS) // 2)
    return str(r["opening"] + ONE_TOKEN_WORDS * whole + ONE_TOKEN_WORDS[: 2 * rest])


def _rows_cost(args: Json) -> int:
    count = len(args["tokens"]) if "tokens" in args else len(args["text"]) // 2
    length = min(args["max_length"], count) if args.get("tail") != "pad" else args["max_length"]
    rows = 1 if "index" in args else max(0, count - length) // (args.get("stride") or length) + 2
    lists = 3 if "end_id" in args else 2
    return int(rows * lists * (length + 20) * args.get("epochs", 1))


LEFT_OVER = Option(
    none=0,
    one=lambda r: min(1, _stride(r) - 1),
    some=lambda r: r.dice.below(_stride(r)),
    most=lambda r: _stride(r) - 1,
)
TOKENS = Argument(
    "[id]",
    lambda r: listed(token_count(r, r["whole_rows"]), r["ids"]),
    {"whole_rows": Size(few=between(2, 5), one=1, none=0), "left_over": LEFT_OVER, "ids": IDS},
    "W5",
    widest_ids("tokens"),
    invalid=spoilt("tokens", NOT_IDS | {"ignored": -100}) | NOT_LISTS | {"none": [], "one": [7]},
    cost=_rows_cost,
)
DEALT_TOKENS = replace(
    TOKENS,
    value=lambda r: listed(token_count(r, item_count(r)), r["ids"]),
    parts=SHARING | {"left_over": Option(none=0, most=LEFT_OVER["most"]), "ids": IDS},
    invalid=TOKENS.invalid | {"one-row": lambda args: args["tokens"][: args["max_length"] + 1]},
)
TOKEN_COUNT = size(
    Option(filled=lambda r: max(1, token_count(r, item_count(r) if r["whole_rows"] else 0))),
    parts={"whole_rows": Option(some=True, none=False), **FILLING, "left_over": LEFT_OVER},
    boundaries=(*HUGE, 2**24 + 1, 2**40 + 5, 2**49 + 1, 2**50 - 1),
    invalid={"past-limit": Together(token_count=2**52 + 4, max_length=2, stride=1), "one": 1},
)
STORY = Argument(
    "string",
    _words,
    {"opening": TEXT, **FILLING, "left_over": Option(none=0, most=LEFT_OVER["most"])},
    invalid=NOT_STRINGS | {"empty": ""},
    cost=_rows_cost,
)
STRIDES = Size(
    length=same_as("max_length"),
    one=1,
    below_length=lambda r: r.dice.between(r["max_length"] // 2 + 1, r["max_length"] - 1),
    length_and_one=lambda r: r["max_length"] + 1,
    above_length=lambda r: r["max_length"] + r.dice.between(2, 6),
)
SLIDING = {"max_length": size(Size(few=between(3, 6), one=1, two=2)), "stride": size(STRIDES)}
INDEX = Argument(
    "integer",
    Option(
        first=0,
        middle=lambda r: r["whole_rows"] // 2,
        last_whole=lambda r: max(0, r["whole_rows"] - 1),
        tail=same_as("whole_rows"),
    ),
    rule="W6",
    boundaries=(-4, -1, *range(1, 8), *HUGE),
    invalid=NOT_INTEGERS | {"past-the-end": 99_999, "negative": -1},
    is_position=True,
)
_TAIL = choice("O3", ("drop", "short", "pad", "back"))
_LABELS = flag()
WINDOW_OPTIONS = {
    "prefix": identifier("O1", null=None, zero=0, wide=one_of(*WIDE_IDS), token=some_id("tokens")),
    "last_target": choice("O2", ("next", "ignore")),
    "tail": replace(
        _TAIL,
        invalid=_TAIL.invalid | {"too-much-padding": Together(tail="pad", max_length=2**24 + 1)},
    ),
    "pad_id": identifier("O3", zero=0, wide=one_of(*WIDE_IDS), token=some_id("tokens")),
    "overlap": choice("O4", ("every", "once")),
    "labels": replace(
        _LABELS, invalid=_LABELS.invalid | {"with-next": Together(labels=True, last_target="next")}
    ),
}
_MARKS = {"null": None, "token": some_id("tokens"), "pad_id": same_as("pad_id")}
DOCUMENT_MARKS = {
    "start_id": identifier("O8", **_MARKS, prefix=same_as("prefix")),
    "end_id": identifier("O8", **_MARKS, start_id=same_as("start_id")),
}
CONVENTION_NAME = choice("K1", CONVENTIONS)
CONVENTION_STRIDE = size(
    Size(null=None, **STRIDES),
    nullable=True,
    invalid={"not-allowed": lambda args: args["max_length"] + 2},
)
CONVENTION_STEPS = replace(
    STEPS,
    type="size?",
    value=Size(null=None, few=between(1, 3), many=between(7, 12)),
    invalid=NOT_SIZES,  # null is wrong only for random starts
)
END_OF_TEXT_ID = identifier("K1", usual=50256, zero=0, token=some_id("tokens"))
