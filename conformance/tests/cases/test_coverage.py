"""What the golden cases must reach, kind by kind."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, pairwise

import pytest

from tokenwindow_conformance.cases.draft import ALL_ENCODINGS, ENCODINGS
from tokenwindow_conformance.cases.generated import GENERATORS, Questions
from tokenwindow_conformance.cases.generated.covering import meetings
from tokenwindow_conformance.errors import Absent
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.fuzz.drawing import sequence
from tokenwindow_conformance.protocol.arguments.values import flag
from tokenwindow_conformance.protocol.operations import OPERATIONS
from tokenwindow_conformance.protocol.schema import schema
from tokenwindow_reference import Tokenizer
from tokenwindow_reference.pieces import split_pieces

NEVER_IN_UTF8 = {bytes([byte]) for byte in (0xC0, 0xC1, *range(0xF5, 0x100))}
ALWAYS_MERGED_ON = b"\xd0\xbe\xd0"  # in o200k, whichever small letter completes it
# Their lengths are fixed by the spec, or are not quantities at all.
NOT_QUANTITIES = {"ratios", "width", "keys", "state", "entry", "sidecar", "takes"}


def answered(golden, op, encoding):
    cases = [case for case in golden.values() if (case.op, case.encoding) == (op, encoding)]
    return [case for case in cases if "result" in case.expected]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_token_is_decoded_and_every_possible_one_encoded(golden, third_party, encoding):
    if encoding != "gpt2":
        third_party(encoding)
    bytes_of = Tokenizer(encoding).bytes_of
    decoded = {t for case in answered(golden, "decode", encoding) for t in case.args["tokens"]}
    assert decoded == bytes_of.keys()
    results = [case.expected["result"] for case in answered(golden, "encode", encoding)]
    missed = {bytes_of[t] for t in decoded.difference(*(result["tokens"] for result in results))}
    # o200k has a few tokens that its own pattern always cuts in two.
    rest = missed - NEVER_IN_UTF8 - {ALWAYS_MERGED_ON}
    assert {token for token in rest if len(split_pieces(token.decode(), encoding)) == 1} == set()


def test_every_two_ascii_characters_stand_in_a_row(golden):
    assert (
        tuple(c.encoding for c in golden.values() if c.id.endswith("/ascii-pairs")) == ALL_ENCODINGS
    )
    texts = [golden[f"encode/ascii-pairs{end}"].args["text"] for end in ("", "-with-cr")]
    assert len({pair for text in texts for pair in pairwise(text)}) == 128 * 128


def test_every_size_and_list_of_a_request_passes_1024():
    unreached = {
        (op, name)
        for op, operation in OPERATIONS.items()
        for name, kind in operation.args.items()
        if kind.startswith(("size", "[", "array", "hex")) and name not in NOT_QUANTITIES
    } - {("vocabulary_file", "hex")}  # those bytes are damage to a file
    suite = Suite()
    lines = [
        line
        for name in suite.digests
        if name.startswith("cases/")
        for line in suite.read(name).splitlines()
    ]
    for case in map(json.loads, lines):
        for name, value in case["args"].items():
            if (case["op"], name) in unreached and "result" in case:
                with suppress(Absent):
                    value = suite.placeholders.expanded(value) or 0
                    if (value if isinstance(value, int) else len(value)) > 1024:
                        unreached.remove((case["op"], name))
    assert unreached == set()


@pytest.mark.parametrize("op", [op for op in OPERATIONS if op != "vocabulary_file"])
def test_every_possible_triple_of_options_meets_in_a_golden_case(golden, third_party, op):
    for encoding in ENCODINGS[1:] if OPERATIONS[op].takes_encoding else ():
        third_party(encoding)
    questions = Questions(op)
    drawn = list(GENERATORS["combinations"](questions))
    assert drawn and all(golden[case.id].args == case.args for case in drawn)

    # What never meets must be invalid, whatever the other options are.
    dice, options, impossible = questions.dice("test"), questions.varied, []
    rows = [classes.items() for classes, _ in questions.combinations]
    for count in range(1, min(3, len(options)) + 1):
        met = {frozenset(some) for row in rows for some in combinations(row, count)}
        for meeting in meetings(options, count):
            if meeting not in met and not any(part <= meeting for part in impossible):
                for _ in range(100):
                    classes = {name: dice.pick(each) for name, each in options.items()}
                    args = questions.operation.build(classes | dict(meeting), dice)
                    assert "error" in questions.answer(args), dict(meeting)
                impossible.append(meeting)


def test_a_new_option_needs_only_its_description(monkeypatch):
    described = OPERATIONS["mask"]
    wider = replace(described, arguments=described.arguments | {"flipped": flag()})
    monkeypatch.setitem(OPERATIONS, "mask", wider)

    def answer(args):
        if type(args["flipped"]) is not bool or type(args["size"]) is not int:
            return {"error": "invalid_argument"}
        return {"result": {"mask": [args["size"], args["flipped"]]}}

    assert "flipped" in schema()["$defs"]["mask.args"]["required"]
    questions = Questions("mask", answer)
    for group in ("combinations", "twins", "sizes"):
        assert {case.args["flipped"] for case in GENERATORS[group](questions)} == {False, True}
    assert "mask/invalid/flipped/null" in {case.id for case in GENERATORS["refusals"](questions)}
    dice = questions.dice("fuzz")
    fuzzed = [args for _ in range(20) for args, _ in sequence(questions, dice, {}, (), False)]
    assert {args["flipped"] for args in fuzzed} == {False, True}
