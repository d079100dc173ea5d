"""The arguments that are lists: documents, sequences, rows to audit, and things to split."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from ..messages import Json
from .argument import Argument, Option, Request, Size, Text, Together, between, one_of
from .values import (
    FEW,
    HUGE,
    IDS,
    LENGTH,
    MAX_ID,
    NOT_IDS,
    NOT_INTEGERS,
    NOT_LISTS,
    TEXT,
    WIDE_IDS,
    choice,
    identifier,
    lengthened,
    listed,
    size,
    some_id,
    spoilt,
    widest_ids,
)

LISTS = {
    "list_count": Size(few=between(3, 6), one=1, two=2, none=0),
    "longest": Size(few=between(3, 6), one=1),
    "lengths": Option(uneven="uneven", equal="equal", some_empty="empty", repeats="repeats"),
}


def _lists(r: Request, item: Callable[[int], Any]) -> list[list[Any]]:
    """Lists of which one, anywhere among them, has the longest length."""
    count, longest, lengths = r["list_count"], r["longest"], r["lengths"]
    odd = r.dice.pick([0, count // 2, count - 1] if count < 14 else [0, 8])

    def one(place: int) -> list[Any]:
        length = r.dice.between(1, min(longest, 6))
        if place == odd or lengths == "equal":
            length = longest
        elif lengths == "empty" and r.dice.below(3):
            length = 0
        return listed(length, lambda at: item(7 * place + at))

    lists = listed(count, one, period=7)
    return [*lists[:-1], *lists[:1]] if lengths == "repeats" else lists


def _id_lists(name: str, rule: str) -> Argument:
    nested = {f"item-{kind}": [[1], value] for kind, value in NOT_LISTS.items()}
    wrong = spoilt(name, NOT_IDS | {"ignored": -100}) | nested | NOT_LISTS
    wrong |= {"none": [], "no-ids": [[], []]}  # not every operation refuses these
    parts = LISTS | {"ids": IDS}
    return Argument("[[id]]", lambda r: _lists(r, r["ids"]), parts, rule, widest_ids(name), wrong)


DOCUMENTS = _id_lists("documents", "W5")
SEPARATOR = choice("Q7", ("between", "before", "after"))
SEPARATOR_ID = identifier(
    "Q6", usual=50256, zero=0, wide=one_of(*WIDE_IDS), token=some_id("documents")
)
ITEMS = replace(
    _id_lists("items", "C4"),
    cost=lambda args: 2 * len(args["items"]) * max(map(len, args["items"]), default=0),
)
PAD_ID = identifier("C4", usual=50256, zero=0, wide=one_of(*WIDE_IDS), token=some_id("items"))
IGNORE_INDEX = Argument(
    "integer",
    Option(usual=-100, minus_one=-1, zero=0, token=lambda r: r.get("pad_id", 50256)),
    rule="C4",
    boundaries=(3, -(2**15) - 1, 2**31, 2**32, -(2**40)),
    invalid=NOT_INTEGERS,
)
CUT_LENGTH = size(
    Size(
        null=None,
        within=lambda r: r.dice.between(r["longest"] // 2 or 1, r["longest"] - 1),
        longest=lambda r: r["longest"],
        beyond=lambda r: r["longest"] + r.dice.between(1, 2),
    ),
    nullable=True,
)
MASK_SIZE = size(
    Size(few=between(2, 9), one=1, more=between(10, 40)),
    invalid={"past-limit": 32_769, "past-32-bits": 2**32 + 1},
    cost=lambda args: args["size"] ** 2 // 2,
)


def _look_alike(word: str) -> str:
    """Another name, which a host that trims, folds or reads numbers would take for this one."""
    short = word[:60]
    forms = (short.strip(), normalize("NFKC", short), short.swapcase(), f"0{short}")
    return next(form for form in forms if form != word)


def _vocabulary(r: Request) -> dict[str, int]:
    if (count := r["word_count"]) > 99:  # in the form that a placeholder can stand for
        return {f"w{n}": n for n in range(count)} | {"<bos>": count, "<eos>": count + 1}
    start, end, first, step = r["numbering"]
    names = [r["word"], _look_alike(r["word"]), *(f"w{n}" for n in range(2, count))]
    words = {name: first + step * place for place, name in enumerate(names)}
    return {"<eos>": end, **words, "<bos>": start}


def _word_id(r: Request) -> Callable[[int], int]:
    ids = [token for name, token in r["vocabulary"].items() if name not in ("<bos>", "<eos>")]
    return lambda place: int(ids[-1 - r.dice.below(min(len(ids), 6))])


def _changed_vocabulary(change: Callable[[Json], Json]) -> Callable[[Json], Json]:
    return lambda args: args["vocabulary"] | change(args["vocabulary"])


def _without(name: str) -> Callable[[Json], Json]:
    return lambda args: {key: n for key, n in args["vocabulary"].items() if key != name}


VOCABULARY = Argument(
    "object",
    _vocabulary,
    {
        "word_count": Size(few=between(3, 5)),
        "word": Text(letter="A"),
        # The IDs of <bos>, <eos> and the first word, and the step from word to word.
        "numbering": Option(
            bounds_first=(0, 1, 2, 1), zero_is_a_word=(98, 97, 0, 13), wide=(MAX_ID, 0, 2**31, -3)
        ),
    },
    "Q1",
    cost=lambda args: 5 * len(args["vocabulary"]),
    invalid={
        "no-bos": _without("<bos>"),
        "no-eos": _without("<eos>"),
        "shared-id": _changed_vocabulary(lambda names: {"Y": 77, "Z": 77}),
        "bos-is-eos": _changed_vocabulary(lambda names: {"<eos>": names["<bos>"]}),
        "list": ["<bos>", "A", "<eos>"],
        **{f"id-{kind}": {"<bos>": 0, "<eos>": 2, "Z": bad} for kind, bad in NOT_IDS.items()},
    },
)
# A port may look a name up once more, in another form, before it gives up.
LOOK_ALIKES = {
    "composed": ("\u00e9", "e\u0301"),
    "decomposed": ("e\u0301", "\u00e9"),
    "narrow": ("a", "\uff41"),
    "lower-case": ("a", "A"),
    "upper-case": ("A", "a"),
    "number": ("1", "01"),
}
NAMES = Argument(
    "[string]",
    lambda r: listed(r["name_count"], lambda at: list(r["vocabulary"])[(1 - at) % 5], period=7),
    {"name_count": Size(few=between(3, 7), one=1, none=0)},
    "Q1",
    invalid=spoilt("names", {"unknown": "Z", "inherited": "toString", "padded": "A ", "number": 1})
    | spoilt("names", {"null": None})
    | {
        f"nearly-{kind}": Together(vocabulary={"<bos>": 0, "<eos>": 1, known: 2}, names=[asked])
        for kind, (known, asked) in LOOK_ALIKES.items()
    }
    | NOT_LISTS,
)
SEQUENCES = Argument(
    "[[id]]",
    lambda r: _lists(r, _word_id(r)),
    LISTS,
    "Q3",
    invalid=spoilt("sequences", {"unknown": 99_999_999, "negative": -1, "wide": 2**32 + 2})
    | spoilt("sequences", NOT_INTEGERS)
    | {f"item-{kind}": [[], value] for kind, value in NOT_LISTS.items()}
    | {"holds-bos": lambda args: [*args["sequences"], [args["vocabulary"]["<bos>"]]]}
    | {"holds-eos": lambda args: [[args["vocabulary"]["<eos>"]], *args["sequences"]]}
    | NOT_LISTS,
    cost=lambda args: 20 * len(args["sequences"]),
)


def _row(r: Request, words: list[int], flaw: str | None) -> list[list[int]]:
    start, end = r["vocabulary"]["<bos>"], r["vocabulary"]["<eos>"]
    run = [start, *words, end]
    at = r.dice.pick([0, len(run) // 2, len(run) - 2, len(run) - 1])
    if flaw == "boundary":
        run[at] = end if run[at] == start else r.dice.pick([start, *words[:1]])
    if flaw == "range":
        run[at] = r.dice.pick([99_999_999, -100, 2**32 + end])
    row = [run[:-1], run[1:]]
    if flaw == "shift":
        row[r.dice.below(2)][at - 1 : at] = r.dice.pick([[], [end], [start], [-100]])
    return row


def _train(r: Request) -> list[Any]:
    lists, word = _lists(r, _word_id(r)), _word_id(r)

    def row(at: int) -> Any:
        return _row(r, lists[at] or [word(0)][:at], r["train_flaw"] if at == 6 else None)

    rows = listed(len(lists), row, period=7)
    return [*rows[:-1], *(_row(r, words, r["train_flaw"]) for words in lists[-1:])]


def _near_miss(r: Request, ids: list[int]) -> list[int]:
    """Other IDs, which are these to a port that compares their digits, low bits or sum."""
    if len(ids) < 2:
        return ids
    first, *middle, last = ids
    ends = [(first + 2**bits, last) for bits in (16, 32)] + [(last, first), (first + 1, last - 1)]
    ends += [(first % 10, last), (first, last // 10)] * 3
    first, last = r.dice.pick([pair for pair in ends if pair != (first, last)])
    return [first, *middle, last]


def _validation(r: Request) -> list[Any]:
    word = _word_id(r)

    def row(place: int) -> Any:
        if not r["train"] or r["sharing"] == "none" or place == 1:
            return _row(r, [word(0) for _ in range(r.dice.below(6))], r["validation_flaw"])
        inputs, targets = r["train"][r.dice.pick([-1, 0, len(r["train"]) // 2])]
        run = [*inputs, *targets[-1:]]
        is_near = r["sharing"] == "nearly"
        if is_near and not r.dice.below(3):
            return [_near_miss(r, inputs), targets]
        # Half of the run, or one ID too few, or half but for a near miss.
        kept = (len(run) + 1) // 2 - (0 if is_near else r.dice.below(2))
        start, unseen = r.dice.pick([0, len(run) - kept, kept // 2]), [77] * (len(run) - kept)
        half = run[start : start + kept]
        half = _near_miss(r, half) if is_near else half
        run = r.dice.pick([half + unseen, unseen + half])
        others = {"whole": [inputs, targets], "input": [inputs, [*targets[:-1], 77]]}
        return others.get(r["sharing"], [run[:-1], run[1:]])

    return listed(r["validation_count"], row, period=7)


FLAWS = Option(none=None, shift="shift", boundary="boundary", range="range")
NOT_ROWS = {"input-string": [[[0, "1"], [1, 7]]], "target-true": [[[0, 1], [True, 7]]]}
TRAIN = Argument(
    "[[[integer]]]",
    _train,
    LISTS | {"train_flaw": FLAWS},
    invalid=NOT_ROWS,
    cost=lambda args: 30 * len(args["train"]),
)
VALIDATION = Argument(
    "[[[integer]]]",
    _validation,
    {
        "validation_count": Size(few=between(3, 5), none=0),
        "validation_flaw": FLAWS,
        "sharing": Option({name: name for name in ("none", "whole", "half", "nearly", "input")}),
    },
    invalid=NOT_ROWS,
    cost=lambda args: 30 * len(args["validation"]),
)


def _percents(*bounds: tuple[int, int]) -> Callable[[Request], list[float]]:
    def ratios(r: Request) -> list[float]:
        percents = [r.dice.between(*each) for each in bounds]
        return [percent / 100 for percent in (*percents, 100 - sum(percents))]

    return ratios


RATIOS = Argument(
    "[number]",
    Option(halves=[0.5, 0.5], two=_percents((20, 80)), three=_percents((20, 50), (20, 30))),
    rule="P3",
    boundaries=([0.5, 0.5000000005], [0.4999999995, 0.5], [0.7, 0.2, 0.1], [0.999, 0.001]),
    invalid={
        "none": [],
        "one": [0.9999999999],
        "four": [0.25] * 4,
        "zero": [0, 0.5, 0.5],
        "negative": [-0.5, 1.5],
        "negative-last": [0.6, 0.6, -0.2],
        "sum-below": [0.5, 0.4],
        "sum-above": [0.5, 0.6],
        "sum-just-below": [0.5, 0.499999998],
        "sum-just-above": [0.5, 0.500000002],
        "percentages": [90, 10],
        "strings": ["0.5", "0.5"],
        "bare": 0.9,
        "null": None,
        "empty-part": [0.0000001, 0.9999999],
    },
)
PART_SIZES = Size(some=between(6, 24), least=between(2, 5), hundred=100)
ANYTHING = Option(
    numbers=lambda r: lambda place: place,
    lists=lambda r: lambda place: [r.dice.below(3)] * r.dice.below(3),
    mixed=lambda r: lambda place: r.dice.pick([r["item"], None, False, 0, 0.5, [], {"a": place}]),
)
TO_SPLIT = Argument(
    "array",
    lambda r: [r["item"], *listed(r["item_count"] - 1, r["item_kind"])],
    {"item_count": PART_SIZES, "item_kind": ANYTHING, "item": Text(word="a")},
    rule="P3",
    invalid={"too-few": ["a"]},
)
TEXT_TO_SPLIT = Argument(
    "string",
    lambda r: lengthened(r["content"] * 2, r["length"]),
    {"content": TEXT, "length": Size(LENGTH, some=between(20, 99))},
    rule="P3",
    invalid={"too-short": "a"},
)
PATTERNS = replace(
    TO_SPLIT,
    parts=TO_SPLIT.parts | {"item_count": Size(few=FEW, one=1, some=between(5, 20))},
    rule="P4",
    invalid={"none": [], **NOT_LISTS, "text": "ab"},
)
DRAW_COUNT = size(
    Size(some=between(8, 20), one=1),
    boundaries=(623, 624, 625, *HUGE),
    invalid={"past-limit": 10**8 + 1},
    cost=lambda args: 4 * args["count"],
)
