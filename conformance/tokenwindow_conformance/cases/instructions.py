"""Cases for instruction data: the template, entry files, collating and batching."""

import json
from itertools import product
from typing import Any

from .draft import (
    ENCODINGS,
    END_OF_TEXT,
    MAX_ID,
    NOT_IDS,
    NOT_INTEGERS,
    NOT_LISTS,
    NOT_SIZES,
    Cases,
    Draft,
    inside_list,
    nested,
    without_null,
)

ENTRY = {"instruction": "Name the colour.", "input": "snow", "output": "White."}
LONG_TOKENS = {"instruction": " ".join(["-" * 64] * 10), "output": "Ruled."}
FIELD_TEXTS = {
    "empty": "",
    "zero": "0",
    "false": "false",
    "null-text": "null",
    "space": " ",
    "newline": "\n",
    "padded": "\t a \r\n\n",
    "nul": "a\0b",
    "templates": "{input} {output} {instruction} {0} %s $1 $& \\1 ${x} {{",
    "markup": "<b>&amp;\"'</b> \\n",
    "headings": "### Input:\na\n\n### Response:\nb",
    "unicode": "\ufeffe\u0301 \ufb01 🦒\u2028",
    "special-token": END_OF_TEXT,
}
NOT_TEXTS = {"number": 42, "zero": 0, "true": True, "false": False, "list": [], "object": {"a": 1}}

LINE = '{"instruction":"a","input":"b","output":"c"}'
OTHER = '{"output":"é","instruction":"\\u00e9\\ud83e\\udd92\\r\\n"}'
# A scanner that looks for the end of a string or of an entry can trip on each of these.
ENDINGS = [json.dumps({"instruction": "", "output": end}) for end in ("\\", '"', '\\"', "},{", "]")]
FILES = {
    "array-string-ends": f"[{','.join(ENDINGS)}]",
    "lines-string-ends": "\n".join(ENDINGS),
    "array": f"[{LINE},{OTHER}]",
    "array-indented": f" \t\n[\n  {LINE},\n\n  {OTHER}\n]\n",
    "array-bom-crlf": f"\ufeff[\r\n{LINE},\r\n{OTHER}\r\n]\r\n",
    "lines": f"{LINE}\n{OTHER}\n",
    "one-line": LINE,
    "lines-repeated": f"{LINE}\n{LINE}",
    "lines-bom-crlf": f"\ufeff{LINE}\r\n{OTHER}\r\n",
    "lines-cr": f"{LINE}\r{OTHER}\r",
    "lines-blank": f"\n \t\n  {LINE} \n\n\n{OTHER}\n\n",
    "separators-inside": '{"instruction":"a\u2028b\u2029c\x85d","output":"[e]"}',
    "extra-keys": '{"id":1.5,"instruction":"a","text":[{"x":null}],"output":"c","":0}',
    "null-input": '[{"instruction":"a","input":null,"output":"c"}]',
    "falsy-fields": '{"instruction":"","input":"0","output":"0"}',
}
BROKEN_FILES = {
    "empty": "",
    "blank": "\n \n",
    "empty-array": "[]",
    "cut-array": f"[{LINE},",
    "cut-line": f"{LINE}\n{LINE[:-1]}",
    "trailing-comma": f"[{LINE},]",
    "after-array": f"[{LINE}]\n{LINE}",
    "two-on-a-line": LINE + LINE,
    "object-over-lines": LINE.replace(",", ",\n"),
    "form-feed-line": f"{LINE}\n\f\n",
    "no-break-space-line": f"{LINE}\n\u00a0\n",
    "comment": f"// entries\n{LINE}",
    "single-quotes": LINE.replace('"', "'"),
    "raw-tab": LINE.replace("b", "\t"),
    "nan": LINE.replace('"input":"b"', '"score":NaN'),
    "lone-surrogate": LINE.replace("b", "\\ud83e"),
    "lone-surrogate-ignored-key": LINE.replace('"input":"b"', '"note":"\\udd92"'),
    "null-entry": f"[{LINE},null]",
    "zero-line": f"{LINE}\n0",
    "nested-array": f"[[{LINE}]]",
    "wrapped": f'{{"data":[{LINE}]}}',
    "null-output": f"{LINE}\n" + LINE.replace('"c"', "null"),
    "number-output": "[" + LINE.replace('"c"', "4") + "]",
}


def cases() -> Cases:
    yield from _template()
    entries = Draft("entries")
    for name, text in FILES.items():
        why = "How a file was saved changes none of its entries."
        yield entries(name, "I3", why, hex=text.encode().hex())
    for name, text in BROKEN_FILES.items():
        why = "A broken file is refused whole; no entry is skipped or mended."
        yield entries(f"invalid/{name}", "I4", why, hex=text.encode().hex())
    latin_1 = OTHER.encode("latin-1").hex()
    yield entries("invalid/latin-1", "R4", "Entries are UTF-8 like any file.", hex=latin_1)
    yield from _collate()
    yield from _batches()


def _template() -> Cases:
    instruction = Draft("instruction")
    yield instruction("with-input", "I2", "The template, to the character.", entry=ENTRY)
    for key, (name, text) in product(ENTRY, FIELD_TEXTS.items()):
        why = "A field goes in as it is, and only an empty input loses its section."
        yield instruction(f"{key}/{name}", "I2", why, entry=ENTRY | {key: text})
    for key in ENTRY:
        why = "Only the input may be missing or null."
        rest = {other: text for other, text in ENTRY.items() if other != key}
        yield instruction(f"{key}/missing", "I1", why, entry=rest)
        yield instruction(f"{key}/null", "I1", why, entry={**ENTRY, key: None})
        bad = {f"{key}-{kind}": {**ENTRY, key: value} for kind, value in NOT_TEXTS.items()}
        yield from instruction.invalid("I1", entry=bad)
    extra = {"text": "x", "Input": "y", **ENTRY, "id": 7}
    yield instruction("extra-keys", "I1", "Other keys are ignored.", entry=extra)
    yield from instruction.invalid("I1", entry={"list": ["a", "b", "c"], "text": "a", "null": None})


def _collate() -> Cases:
    items = [[0, 1, 2, 3, 4], [5, 6], [7, 8, 9]]
    collate = Draft("collate", items=items, pad_id=50256, ignore_index=-100, max_length=None)
    yield collate("three", "C2", "The first pad is a target, and the rest are masked.")
    pads: dict[str, list[list[int]]] = {
        "pad-inside": [[1, 50256, 2, 3]],
        "pad-twice-inside": [[1, 50256, 50256, 2], [3]],
        "pad-first": [[50256, 1], [1, 2, 3]],
        "pad-last": [[1, 50256], [1, 2, 3, 50256]],
        "only-pads": [[50256, 50256], [50256]],
    }
    for name, rows in pads.items():
        yield collate(name, "C2", "Masking goes by position, not by value.", items=rows)
    for lengths, limit in product(product((0, 1, 2, 4), repeat=2), (None, 1, 2, 3, 4, 5)):
        rows = [list(range(10 * row + 1, 10 * row + 1 + n)) for row, n in enumerate(lengths)]
        name = f"grid/{lengths[0]}-{lengths[1]}-max{limit or '-none'}"
        why = "Rows keep their order, are filled to the longest, and are cut last."
        yield collate(name, "C3" if limit else "C1", why, items=rows, max_length=limit)
    for pad in (0, 2, 199999, MAX_ID):
        yield collate(f"pad-id/{pad}", "C4", "The pad ID is the caller's.", pad_id=pad)
    for ignore in (0, -1, 3, 50256, 2**32, -(2**40)):
        why = "ignore_index is the caller's, and any integer."
        yield collate(f"ignore-index/{ignore}", "C4", why, ignore_index=ignore)
    yield collate("wide-ids", "C4", "IDs have 32 bits.", items=[[MAX_ID, 2**31, 65536], [0]])
    yield collate("huge-limit", "C3", "A limit never widens a batch.", max_length=2**32 + 1)
    yield collate("long", "C3", "No limit means none.", items=[list(range(1100)), [1]])
    yield collate("many", "C1", "The longest may be last.", items=[[1]] * 70 + [[1, 2, 3]])
    bad_items = nested(inside_list(NOT_IDS) | NOT_LISTS) | NOT_LISTS | {"none": []}
    yield from collate.invalid("C4", items=bad_items, pad_id=NOT_IDS, ignore_index=NOT_INTEGERS)
    yield from collate.invalid("X3", max_length=without_null(NOT_SIZES))
    why = "An ID is checked even where it is cut off."
    yield collate("invalid/id-past-limit", "C4", why, items=[[1, 2, 3, -1]], max_length=1)


def _batches() -> Cases:
    entries: list[dict[str, Any]] = [
        {"instruction": "Count" + " on" * n, "input": "0" * (n % 3), "output": f"{n * n} é"}
        for n in range(10)
    ]
    entries[0]["output"] = f"a{END_OF_TEXT}b"
    batches = Draft(
        "instruction_batches",
        hex=json.dumps(entries).encode().hex(),
        ratios=[0.7, 0.3],
        encoding="gpt2",
        max_length=None,
        batch_size=3,
        drop_last=False,
        seed=None,
    )
    yield batches("in-order", "I5", "Each batch is as wide as its own longest entry.")
    yield batches("shuffled", "I5", "Entries use the same loader.", seed=0, drop_last=True)
    yield batches("cut", "C3", "The limit cuts each batch.", max_length=42)
    ruled = json.dumps([LONG_TOKENS, ENTRY]).encode().hex()
    why = "The limit counts tokens, however long they are."
    yield batches("cut-long-tokens", "C3", why, hex=ruled, max_length=40)
    yield batches(
        "uncut-after-cut", "C3", "One request's limit does not reach the next.", hex=ruled
    )
    yield batches("no-full-batch", "B2", "No batch is no error.", batch_size=8, drop_last=True)
    for encoding in ENCODINGS[1:]:
        yield batches(f"{encoding}/in-order", "I5", "Each has its own pad ID.", encoding=encoding)
