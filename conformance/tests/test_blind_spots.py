"""What the golden cases must reach, kind by kind, and the placeholders that make room for it."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import pytest
from click.testing import CliRunner

from tokenwindow_conformance.cases.draft import ALL_ENCODINGS, ENCODINGS
from tokenwindow_conformance.commands.emit import emit
from tokenwindow_conformance.errors import Absent, CannotRun
from tokenwindow_conformance.faults import catalogue
from tokenwindow_conformance.faults.plant import faulty_reply
from tokenwindow_conformance.fixtures.case import Case
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.fixtures.stored import Expander, StoredCase
from tokenwindow_conformance.protocol.messages import as_answer
from tokenwindow_conformance.protocol.operations import OPERATIONS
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


@pytest.mark.parametrize("count", [2, 5, 6, 7, 8, 9, 2515])
def test_a_users_fixtures_reach_both_sides_of_the_last_window(tmp_path, count):
    (tmp_path / "a.txt").write_text(" a" * count)
    arguments = ["--text", str(tmp_path / "a.txt"), "--out", str(tmp_path / "out")]
    assert CliRunner().invoke(emit, arguments).exit_code == 0
    cases = Suite(tmp_path / "out").cases(["windows"])
    for fault in map(catalogue().get, ("last-window-lost", "one-window-too-many")):
        assert any(c.expected != as_answer(faulty_reply(fault, c.op, c.args)) for c in cases)


def parsed(args, result):
    fields = {"id": "a", "rule": "Q5", "why": "", "op": "mask", "args": args, "result": result}
    return StoredCase.of(Case.from_fields(fields), Expander(Suite().placeholders.expanded))


def test_a_costly_case_is_built_when_it_is_read_and_must_match_its_digest():
    case = parsed({"size": 2}, {"$answer": "0" * 64})
    assert (case.op, case.encoding) == ("mask", None)
    with pytest.raises(CannotRun, match="fixtures are at fault"):
        replace(case, id="b")


def test_a_range_can_leave_numbers_out_and_put_one_between():
    case = parsed({"size": {"$range": [3, 7, [4], 0]}}, {"mask": {"$range": [0, 2]}})
    assert (case.args, case.expected) == ({"size": [3, 0, 5, 0, 6]}, {"result": {"mask": [0, 1]}})


def test_without_a_vocabulary_its_tokens_are_not_run(monkeypatch, tmp_path):
    monkeypatch.setenv("TOKENWINDOW_DATA", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cases = [case for case in Suite().cases(["decode"]) if "/every-token/" in case.id]
    assert cases and all("run `tokenwindow fetch`" in case.absent for case in cases)
