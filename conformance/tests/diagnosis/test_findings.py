"""What is said of one wrong answer, and what must not be."""

import re
from pathlib import Path

import pytest

from tokenwindow_conformance import diagnosis
from tokenwindow_conformance.diagnosis.budget import reference_answer
from tokenwindow_conformance.diagnosis.characters import Kind
from tokenwindow_conformance.diagnosis.finding import phrases
from tokenwindow_conformance.diagnosis.measuring import findings_of
from tokenwindow_conformance.diagnosis.texts import text_changes
from tokenwindow_conformance.fixtures.case import Case
from tokenwindow_conformance.fixtures.outcome import Outcome, Status

FLATTEN = "flatten", {"documents": [[1, 2, 3], [4, 5, 6]], "labels": False}
COLLATE = (
    "collate",
    {"items": [[1, 2, 3], [5]], "pad_id": 9, "ignore_index": -1, "max_length": None},
)
DEALT = {"max_length": 2, "batch_size": 1, "rank": 1, "world_size": 2, "steps": 3}
BLOCKS = "blocks", {"tokens": list(range(10, 20)), **DEALT}
SIZES = {"max_length": 2, "stride": 5, "batch_size": 2, "drop_last": False}
ACCOUNT = "account", {"token_count": 40, **SIZES}
WIDE = "windows", {"tokens": [2**31, 5], "max_length": 1, "stride": 1}
ROWS = {"train": [[[0, 7], [5, 1]]], "validation": []}
AUDIT = "audit", {**ROWS, "vocabulary": {"<bos>": 0, "<eos>": 1, "a": 5}}


def said(op, args, wrong):
    expected = reference_answer(op, args)
    case = Case("made", "X1", "made", op, args, expected)
    outcome = Outcome(case, Status.FAILED, {"result": expected["result"] | wrong})
    return "\n".join(each.words() for each in findings_of(outcome, []))


@pytest.mark.parametrize(
    ("asked", "wrong", "true", "untrue"),
    [
        (FLATTEN, {"positions": [0, 1, 2, 3, 4, 5]}, "count on where they should start", "late"),
        (FLATTEN, {"positions": [1, 2, 3, 1, 2, 3]}, "count from 1, not from 0", "count on"),
        (FLATTEN, {"positions": [0, 1, 2, 1, 2, 3]}, "numbers are 1 too high", "count from"),
        (FLATTEN, {"positions": [0, 1, 2, 3, 0, 1]}, "start again one place too late", "early"),
        (FLATTEN, {"target": [2, 3, 4, 5, 6, -100]}, "wrongly scores some targets", "of a row"),
        (FLATTEN, {"target": [2, 3, -100, 5, 6, 0]}, "scores a row's last target", "ignores"),
        (FLATTEN, {"target": [2, 9, -100, 5, 6, -100]}, "9 stands where 3", "wrongly"),
        (COLLATE, {"targets": [[2, 3, 9], [9, 9, 9]]}, "scores targets at the end", "start"),
        (COLLATE, {"targets": [[2, 3, -1], [-1] * 3]}, "ignores the target where", "scores"),
        (BLOCKS, {"inputs": [[[12, 13]], [[16, 17]], [[10, 11]]]}, "again at token 0", "early"),
        (BLOCKS, {"inputs": [[[12, 13]], [[14, 15]], [[16, 17]]]}, "tokens 4, not 6", "again"),
        (BLOCKS, {"inputs": [[[12, 13]]] * 3}, "batch 2 start at tokens 2, not 6", "again"),
        (WIDE, {"inputs": [[-(2**31)]]}, "read as signed, in 32 bits", "31"),
        (WIDE, {"inputs": [[0]]}, "numbers are cut to 31 bits", "signed"),
        (ACCOUNT, {"skipped_tokens": 21}, "7 too high", "low"),
        (
            AUDIT,
            {"problems": [{"part": "train", "row": 0, "kind": "shift"}]},
            '"kind":"range"} is missing',
            "added",
        ),
        (
            ("split", {"items": [1, 2, 3, 4], "ratios": [0.5, 0.5]}),
            {"parts": [[1, 2, 3], [4]]},
            "nothing is lost, but it is divided in other places",
            "missing",
        ),
        (
            ("mask", {"size": 2}),
            {"mask": [[True, True], [False, True]]},
            "rows and columns are swapped",
            "reversed",
        ),
    ],
)
def test_a_wrong_answer_is_described_truly(asked, wrong, true, untrue):
    words = said(*asked, wrong)
    assert true in words
    assert untrue not in words


@pytest.mark.parametrize(("length", "lacks_a_target"), [(7, False), (6, True)])
def test_an_extra_row_is_said_to_lack_a_target_only_if_it_does(length, lacks_a_target):
    tokens = list(range(10, 10 + length))
    rows = [tokens[at : at + 2] for at in (0, 2, 4)], [tokens[at : at + 2] for at in (1, 3, 5)]
    expected = {"result": {"inputs": rows[0][:2], "targets": rows[1][:2]}}
    case = Case(
        "made", "K1", "", "windows", {"tokens": tokens, "max_length": 2, "stride": 2}, expected
    )
    got = {"result": {"inputs": rows[0], "targets": rows[1]}}
    [end] = [f for f in findings_of(Outcome(case, Status.FAILED, got), []) if f.topic == "end"]
    assert ("lack a true next token" in end.advice("effect")) == lacks_a_target


@pytest.mark.parametrize(
    ("right", "got", "words"),
    [
        ("<|endofprompt|>", "<|reserved_200018|>", '"endofprompt" becomes "reserved_200018"'),
        ("<<a>>>", "a", '"<<" is dropped'),
        ("a", "<<a>>>", '"<<" is added'),
        ("a{0}", "a{x}", '"0" becomes "x"'),
    ],
)
def test_the_first_edit_of_a_text(right, got, words):
    assert [each.words() for each in text_changes(right, got)] == [words]


def test_every_finding_has_words_and_every_advice_a_finding():
    says = phrases("says")
    code = "".join(file.read_text("utf-8") for file in Path(diagnosis.__file__).parent.glob("*.py"))
    names = set(re.findall(r'(?<!f)"([a-z-]+/[a-z-]+)"', code)) - {"topic/variant"}
    names |= {f"character/{kind.name.lower().replace('_', '-')}" for kind in Kind}
    assert names <= says.keys()
    assert {*phrases("effect"), *phrases("fix")} <= {*says, *(n.partition("/")[0] for n in says)}
