"""What is said of one wrong answer, and what must not be."""

import pytest

from tokenwindow_conformance.check.outcome import Outcome, Status
from tokenwindow_conformance.diagnosis.budget import valid_answer
from tokenwindow_conformance.diagnosis.measuring import symptoms_of
from tokenwindow_conformance.fixtures.case import Case

FLATTEN = "flatten", {"documents": [[1, 2, 3], [4, 5, 6]], "labels": False}
COLLATE = (
    "collate",
    {"items": [[1, 2, 3], [5]], "pad_id": 9, "ignore_index": -1, "max_length": None},
)
DEALT = {"max_length": 2, "batch_size": 1, "rank": 1, "world_size": 2, "steps": 3}
BLOCKS = "blocks", {"tokens": list(range(10, 20)), **DEALT}
SIZES = {"max_length": 2, "stride": 5, "batch_size": 2, "drop_last": False}
ACCOUNT = "account", {"token_count": 40, **SIZES}
ROWS = {"train": [[[0, 7], [5, 1]]], "validation": []}
AUDIT = "audit", {**ROWS, "vocabulary": {"<bos>": 0, "<eos>": 1, "a": 5}}


def said(op, args, wrong):
    expected = valid_answer(op, args)
    case = Case("made", "X1", "made", op, args, expected)
    outcome = Outcome(case, Status.FAILED, {"result": expected["result"] | wrong})
    return "\n".join(symptom.text for symptom in symptoms_of(outcome, []))


@pytest.mark.parametrize(
    ("asked", "wrong", "true", "untrue"),
    [
        (FLATTEN, {"positions": [0, 1, 2, 3, 4, 5]}, "count on where they should start", "late"),
        (FLATTEN, {"positions": [1, 2, 3, 1, 2, 3]}, "count from 1, not from 0", "count on"),
        (FLATTEN, {"positions": [0, 1, 2, 1, 2, 3]}, "start again from 1", "count from"),
        (FLATTEN, {"positions": [0, 1, 2, 3, 0, 1]}, "start again one place too late", "early"),
        (FLATTEN, {"target": [2, 3, 4, 5, 6, -100]}, "wrongly scores some targets", "of a row"),
        (FLATTEN, {"target": [2, 3, -100, 5, 6, 0]}, "scores a row's last target", "ignores"),
        (FLATTEN, {"target": [2, 9, -100, 5, 6, 0]}, "some are others", "wrongly"),
        (COLLATE, {"targets": [[2, 3, 9], [9, 9, 9]]}, "scores targets at the end", "start"),
        (COLLATE, {"targets": [[2, 3, -1], [-1] * 3]}, "ignores the target where", "scores"),
        (BLOCKS, {"inputs": [[[12, 13]], [[16, 17]], [[10, 11]]]}, "again at token 0", "early"),
        (BLOCKS, {"inputs": [[[12, 13]], [[14, 15]], [[16, 17]]]}, "tokens 4, not 6", "again"),
        (BLOCKS, {"inputs": [[[12, 13]]] * 3}, "every batch is the same as the first", "apart"),
        (ACCOUNT, {"skipped_tokens": 21}, "too high by windows - 1", "low"),
        (AUDIT, {"problems": []}, "nothing is there", "whose kind"),
        (
            AUDIT,
            {"problems": [{"part": "train", "row": 0, "kind": "shift"}]},
            'problems whose kind is "range" are missing',
            "added",
        ),
        (
            ("split", {"items": [1, 2, 3, 4], "ratios": [0.5, 0.5]}),
            {"parts": [[1, 2, 3], [4]]},
            "nothing is lost, but part 1 gets 1 item too many",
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
