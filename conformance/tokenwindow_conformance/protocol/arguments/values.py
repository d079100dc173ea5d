"""Values and kinds of argument that many operations share."""

from collections.abc import Callable, Iterable
from itertools import cycle
from typing import Any

from ..messages import Json
from .argument import Argument, Option, Request, Size, Text, between, one_of

END_OF_TEXT = "<|endoftext|>"
MAX_ID = 2**32 - 1
MAX_EXACT = 2**53 - 1
PERIOD = 23  # of a long list, so that it can be stored. A prime shows a slip by a power of two.

NOT_INTEGERS = {"fraction": 1.5, "string": "4", "true": True, "null": None}
NOT_SIZES = {"zero": 0, "negative": -1, **NOT_INTEGERS}
NOT_IDS = {"negative": -1, "past-32-bits": 2**32, "far-past-32-bits": 2**40 + 1, **NOT_INTEGERS}
NOT_LISTS = {"string": "", "number": 7, "null": None}
NOT_STRINGS = {"number": 7, "list": ["a"], "null": None}
HUGE = (2**31, 2**32, 2**32 + 2, MAX_EXACT)  # cut to 32 bits, the third is a likely size
WIDE_IDS = (255, 256, 32768, 50256, 65535, 65536, 199999, 2**24 + 1, 2**31 - 1, 2**31, MAX_ID)

# What hosts trim, normalise, expand, escape, or take for something other than a string.
AWKWARD = {
    "empty": "",
    "zero": "0",
    "number": "1984",
    "negative": "-1",
    "leading-zeros": "007",
    "exponent": "1e3",
    "decimal": "1.50",
    "past-64-bits": "9223372036854775808",
    "false": "false",
    "null": "null",
    "none": "None",
    "not-a-number": "NaN",
    "prototype": "__proto__",
    "constructor": "constructor",
    "space": " ",
    "newline": "\n",
    "padded": "\t a \n",
    "inner-spaces": "a  b\t\tc \nd\n\n\n\ne",
    "line-ends": "\ra\r\nb\n\rc\r",
    "other-line-ends": "a\vb\fc\x1cd\x85e\u2028f\u2029",
    "other-spaces": "\u00a0a\u2003b\u3000",
    "nul": "\0a\0b\0",
    "controls": "\x01a\x08\x1a\x1b[0m\x7f",
    "bom": "\ufeffa\n\ufeffb\ufeff",
    "invisible": "\u200ba\u00adb\u200d\u202ec\ufe0f",
    "decomposed": "\u0301e\u0301 \u1112\u1161\u11ab a\u0307\u0323",
    "composed": "\u00e9 \ud55c \u212b \ufb01 \uff21 \u2026 “a” it’s",
    "letter-case": "İı ß ẞ ǅ Σς ſ UPPER",
    "astral": "🦒𝒜👩\u200d👧🇳🇿",
    "utf8-edges": "\x80\xbf\xc0\xff\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0010ffff",
    "replacement": "\ufffda\ufffd\ufffd?",
    "mojibake": "Ã© ï»¿ Ġa Ċ ▁b",
    "dollars": "$$ $& $1 $` $' ${x} $0",
    "braces": "{} {0} {{a}} {",
    "placeholders": "{instruction} {input} {output} {{input}} {response}",
    "percent": "%s %d %% %(a)s %41 100%",
    "backslashes": "\\1 \\g<0> \\n \\\\ \\u0041 \\ud800 \\",
    "quotes": '"a" \'b\' \\" `c` "',
    "markup": "<b>&amp; &#39;</b> <!-- a -->",
    "comments": "// a /* b */ # c",
    "json": '[{"a":1,},] NaN, "output":"b"}',
    "separators": "a,b|c:d;e.f/g=h",
    "regex": "^(a|b)*.+?[c-]$",
    "headings": "### Instruction:\na\n\n### Input:\nb\n\n### Response:\n",
    "end-of-text": END_OF_TEXT,
    "markers": f"a{END_OF_TEXT}{END_OF_TEXT} <|fim_prefix|><|endofprompt|>\n<|endoftext",
    "same-letters": "stopz potsz Stopz STOPZ AaBB BBAa",
    "long-words": " ".join("untokenizab" * 4 + end for end in ("le", "ly", "le")) + " " + "-=" * 20,
    "bounds": "<bos> <eos> <unk> <9?>",
}
# A little of each kind, for texts that are long by repeating it.
DENSE = f"\ufeffWe'll  pay $$12345\r\n\n{{input}} é語🦒\0e\u0301\\n\r{END_OF_TEXT} \u2028 "
WORDS = (" tide", " Gull", " 90210", " we'll", " héron", ".", "\n", " estuaries", " 語", "(a)")
ENDS = ("", "", " ", "\n", "\n\n", ":", "\r", "\ufeff")  # these act on what lies beside a text
PLAIN_TEXT = Text(words=lambda r: "Go" + r.dice.text(WORDS, r.dice.between(1, 5)))
TEXT = Text(
    PLAIN_TEXT,
    empty="",
    awkward=lambda r: "".join(map(r.dice.pick, (ENDS, *[list(AWKWARD.values())] * 2, ENDS))),
    marked=lambda r: r.dice.text(WORDS, r.dice.below(3)) + END_OF_TEXT + r.dice.pick(("", "\n")),
)
LENGTH = Size(as_it_is=0)
NO_OR_YES = Option(no=False, yes=True)
FEW = between(2, 4)
# Each class is a function of the request and of the ID's place in its list.
IDS = Option(
    distinct=lambda r: lambda place: 10 + place,
    repeating=lambda r: lambda place: r.dice.below(3),
    wide=lambda r: lambda place: r.dice.pick((*WIDE_IDS, 0, 10 + place)),
)


def without_null(values: Json) -> Json:
    return {kind: value for kind, value in values.items() if value is not None}


def listed(count: int, item: Callable[[int], Any], period: int = PERIOD) -> list[Any]:
    """So many items, each made from its place. A long list repeats, but for its two ends."""
    if count <= 2 * period:
        return [item(place) for place in range(count)]
    unit = [item(place) for place in range(1, period + 1)]
    return [item(0), *(unit * (count // period + 1))[: count - 2], item(period + 1)]


def lengthened(text: str, length: int) -> str:
    """The text, over and over if it must be longer. An odd unit meets every offset of a buffer."""
    if length <= len(text):
        return text
    unit = f"{text} 7é" + (", " if len(text.encode()) % 2 else " ")
    return unit * (length // len(unit) + 1) + "!"


def some_id(name: str) -> Callable[[Request], int]:
    """One of the IDs in that argument, however deep they lie."""

    def pick(r: Request) -> int:
        value = r.get(name, 0)
        while isinstance(value, list):
            value = r.dice.pick(value or [0])
        return int(value)

    return pick


def size(classes: Option, nullable: bool = False, **more: Any) -> Argument:
    invalid = (without_null(NOT_SIZES) if nullable else NOT_SIZES) | more.pop("invalid", {})
    fields = {"rule": "X3", "boundaries": HUGE, "invalid": invalid} | more
    return Argument("size?" if nullable else "size", classes, **fields)


def identifier(rule: str, **classes: Any) -> Argument:
    nullable = None in classes.values()
    invalid = without_null(NOT_IDS) | {"false": False} if nullable else NOT_IDS
    edges = (0, 2**16, 2**31, MAX_ID)
    return Argument("id?" if nullable else "id", Option(classes), {}, rule, edges, invalid)


def flag(default: bool = False) -> Argument:
    classes = Option({str(value).lower(): value for value in (default, not default)})
    return Argument("boolean", classes, invalid={"zero": 0, "one": 1, "text": "no", "null": None})


def choice(rule: str, names: Iterable[str]) -> Argument:
    first, *_ = classes = Option({name: name for name in names})
    invalid: Json = {"unknown": "other", "upper-case": first.upper(), "padded": f"{first} "}
    invalid |= {"empty": "", "cut-short": first[:-1], "inherited": "constructor"}
    invalid |= NOT_STRINGS | {"true": True}
    return Argument("string", classes, rule=rule, invalid=invalid, names=list(classes))


def holding(name: str, value: Any, where: float = 0.5) -> Callable[[Json], Any]:
    """That list, with the value in place of an innermost item, at that fraction of its length."""

    def with_item(items: Any) -> Any:
        if not isinstance(items, list):
            return value
        at = int(where * (len(items) - 1))
        return [*items[:at], with_item(items[at] if items else 0), *items[at + 1 :]]

    return lambda args: with_item(args[name])


def widest_ids(name: str) -> list[Callable[[Json], Any]]:
    """Boundaries of a list of IDs: its largest is the first that some narrower type cannot hold."""
    return [holding(name, 2**bits, 0.7) for bits in (8, 15, 16, 31)]


def spoilt(name: str, wrong: Json) -> Json:
    """Invalid forms of a list, each with one wrong item."""
    first = next(iter(wrong))
    ends = {f"starts-{first}": holding(name, wrong[first], 0)}
    ends[f"ends-{first}"] = holding(name, wrong[first], 1)
    return ends | {f"holds-{kind}": holding(name, value) for kind, value in wrong.items()}


def with_decoys(r: Request, fields: Json, decoys: Json) -> Json:
    """The fields, among keys that a careless reader could take for them, if `other_keys` says."""
    values = list(decoys.values())
    alike = {
        r.dice.pick([key.title(), key.title(), key.upper(), f" {key}", f"{key}s"]): decoy
        for key, decoy in zip(fields, cycle(values))
    }
    nested = {"meta": dict.fromkeys(fields, values[0])}
    others = {key: value for key, value in (decoys | alike | nested).items() if key not in fields}
    return {"before": others | fields, "after": fields | others}.get(r["other_keys"], fields)


OTHER_KEYS = Option(none=None, before="before", after="after")
SEEDS = Option(
    small=between(1, 9999),
    zero=0,
    negative=one_of(-1, -123, -(2**32) - 1, -MAX_EXACT),
    wide=one_of(2**31 - 1, 2**31, MAX_ID, MAX_ID - 1, 2**32, 2**32 + 123, MAX_EXACT),
)
# Python gives -2 and -1 the same hash.
SEED_EDGES = (-MAX_EXACT, -2, -1, 0, 2**16, 2**31 - 1, 2**31, MAX_ID, 2**32, 2**32 + 5, MAX_EXACT)
SEED = Argument("integer", SEEDS, {}, "S1", SEED_EDGES, NOT_INTEGERS, is_position=True)
