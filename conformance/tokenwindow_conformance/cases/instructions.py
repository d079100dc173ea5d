"""Cases for instruction data: templates, files of entries, collating and masked prompts."""

import json
from typing import Any

from ..protocol.arguments.values import END_OF_TEXT
from .draft import ENCODINGS, Cases, Draft

ENTRY = {"instruction": "Name the colour.", "input": "snow", "output": "White."}
LONG_TOKENS = {"instruction": " ".join(["-" * 64] * 10), "output": "Ruled."}
SHORT = {"instruction": "Name it.", "input": "snow", "output": "White."}
DOLLY = {"instruction": "Name it.", "context": "The Wren sails.", "response": "Wren"}
DOLLY_KEYS = {"input": "context", "output": "response"}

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
    yield from _masks()
    yield from _keys()


def _template() -> Cases:
    instruction = Draft("instruction")
    yield instruction("with-input", "I2", "The template, to the character.", entry=ENTRY)
    why = "A field goes in as it is, and only an empty input loses its section."
    for name, text in {"empty": "", "zero": "0", "space": " "}.items():
        yield instruction(f"input/{name}", "I2", why, entry=ENTRY | {"input": text})
    why = "Only the input may be missing or null."
    yield instruction("input/null", "I1", why, entry={**ENTRY, "input": None})
    template = Draft("template", entry=SHORT, template="alpaca")
    for name, text in {"input": "snow", "empty": ""}.items():
        why = "Alpaca's first sentence says whether there is an input."
        yield template(f"alpaca/{name}", "I6", why, entry=SHORT | {"input": text})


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
    yield collate("pad-id/0", "C4", "The pad ID is the caller's.", pad_id=0)
    why = "Rows keep their order, are filled to the longest, and are cut last."
    yield collate("grid/1-4-max-none", "C1", why, items=[[1], [11, 12, 13, 14]])
    yield collate("grid/1-4-max2", "C3", why, items=[[1], [11, 12, 13, 14]], max_length=2)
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
    yield batches("no-full-batch", "B2", "No batch is no error.", batch_size=8, drop_last=True)
    for encoding in ENCODINGS[1:]:
        yield batches(f"{encoding}/in-order", "I5", "Each has its own pad ID.", encoding=encoding)


def _answering(*outputs: str) -> list[dict[str, str]]:
    return [{"instruction": "Go.", "output": output} for output in outputs]


def _masks() -> Cases:
    options = {"max_length": None, "ignore_index": -100, "template": "book", "mask_prompt": True}
    masked = Draft("masked_batch", entries=[SHORT], encoding="gpt2", **options)
    yield masked("two", "I7", "Each row has its own prompt.", entries=[SHORT, *_answering("No")])
    why = "The limit counts tokens, however long they are."
    yield masked("cut-long-tokens", "I7", why, entries=[LONG_TOKENS], max_length=40)
    yield masked("unmasked", "I7", "It is a choice.", mask_prompt=False, template="alpaca")
    yield masked("own-index", "I7", "The prompt becomes ignore_index.", ignore_index=-1)
    yield masked("empty-output", "I7", "The end of text is still scored.", entries=_answering(""))
    why = "The prompt's end is known by its place, not by a search."
    entry = {"instruction": f"{END_OF_TEXT}\n\n### Response:\né🦒", "output": "### Response:\nb"}
    yield masked("heading-in-fields", "I7", why, entries=[entry])
    echo = _answering("a\n\n### Response:\nb")
    yield masked("heading-in-output", "I7", why, entries=echo)
    why = "A token that spans the prompt's end is scored."
    yield masked("spanning/alpaca", "I7", why, entries=_answering("(a)"), template="alpaca")
    yield masked("spanning/book", "I7", why, entries=_answering("\n"))
    yield masked(
        "cl100k_base/spanning", "I7", why, entries=_answering("\na"), encoding="cl100k_base"
    )


def _file(value: Any) -> str:
    return json.dumps(value).encode().hex()


def _keys() -> Cases:
    mapped = Draft("mapped_entries", hex=_file(DOLLY), keys=DOLLY_KEYS)
    yield mapped("dolly", "I8", "Dolly's names for the fields.")
    yield mapped("array", "I8", "An array is mapped too.", hex=_file([DOLLY, DOLLY]))
    yield mapped("none", "I8", "No mapping changes nothing.", hex=_file(SHORT), keys={})
    why = "A mapped field is read from its new key alone."
    yield mapped("old-key-ignored", "I8", why, hex=_file(SHORT), keys={"input": "context"})
    yield mapped("old-key-is-no-fallback", "I8", why, hex=_file(SHORT))
    swapped = {"instruction": "output", "output": "instruction"}
    yield mapped("swapped", "I8", why, hex=_file(SHORT), keys=swapped)
    yield mapped("one-key-twice", "I8", why, keys={"input": "response", "output": "response"})
    odd = {"instruction": "0", "output": ""}
    yield mapped("odd-keys", "I8", "Any string is a key.", hex=_file({"": "b", "0": "a"}), keys=odd)
    yield mapped("number", "I1", "A field is still a string.", hex=_file(DOLLY | {"context": 7}))
