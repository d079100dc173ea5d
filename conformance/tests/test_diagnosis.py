"""What the report says of a wrong port. Most of these bugs are in no catalogue."""

import json
import shlex
from random import Random

import pytest

from tokenwindow_conformance.check.outcome import Outcome, Status
from tokenwindow_conformance.check.report.difference import describe
from tokenwindow_conformance.check.run import Run
from tokenwindow_conformance.diagnosis import group_failures
from tokenwindow_conformance.diagnosis.measuring import symptoms_of
from tokenwindow_conformance.diagnosis.texts import text_changes
from tokenwindow_conformance.faults import Fault, catalogue
from tokenwindow_conformance.faults.plant import faulty_reply
from tokenwindow_conformance.ports.port import Port
from tokenwindow_conformance.protocol.greeting import Greeting
from tokenwindow_conformance.protocol.messages import agrees, as_answer
from tokenwindow_conformance.protocol.operations import OPERATIONS


class Edited:
    """The reference with edits to its source, in place of a connection to a port."""

    greeting = Greeting("edited", [])

    def __init__(self, edit):
        self._fault = Fault("edited", "", "", "", "", edit)

    def stop(self):
        pass

    def ask(self, op, args, size=0):
        return as_answer(faulty_reply(self._fault, op, args)), ""


@pytest.fixture
def diagnose(golden):
    def groups(edit, *ops, size=1500):
        port, outcomes = Edited(edit), []
        for case in golden.values():
            if (
                case.op in ops
                and not case.absent
                and case.encoding in (None, "gpt2")
                and "/long/" not in case.id
                and case.size < size
            ):
                got, _ = port.ask(case.op, case.args)
                status = Status.PASSED if agrees(case.expected, got) else Status.FAILED
                outcomes.append(Outcome(case, status, got))
        return group_failures(Run(Port(argv=("edited",)), port.greeting, outcomes), port)

    return groups


def edit_of(*names):
    edit = {}
    for name in names:
        for module, texts in catalogue()[name].edit.items():
            edit[module] = edit.get(module, []) + texts
    return edit


@pytest.mark.parametrize(
    ("names", "ops"),
    [
        (["masked-by-value", "bom-kept"], ["read", "collate"]),
        (["last-window-lost", "short-text-is-empty"], ["windows"]),
        (["seed-zero-is-none", "always-drops-last"], ["batches"]),
    ],
)
def test_each_of_two_bugs_gets_its_cause(diagnose, names, ops):
    groups = diagnose(edit_of(*names), *ops)
    assert {group.cause.name for group in groups if group.cause} == set(names)
    assert all(group.effect for group in groups if group.is_wrong_answer)


def test_a_wrong_answer_comes_before_lenience(diagnose):
    groups = diagnose(edit_of("short-text-is-empty", "ids-in-16-bits"), "windows")
    assert [(g.cause.name, g.is_wrong_answer) for g in groups] == [
        ("ids-in-16-bits", True),
        ("short-text-is-empty", False),
    ]


TARGET = "self.tokens[start + 1 : end + 1]"
STARTS = "range(0, token_count - max_length, stride)"


@pytest.mark.parametrize(
    ("op", "edit", "said"),
    [
        (
            "windows",
            {"windows": [TARGET, "self.tokens[start + 1 : end]"]},
            ["each target is one short"],
        ),
        ("windows", {"windows": [TARGET, f"[float(t) for t in {TARGET}]"]}, ["the IDs are floats"]),
        (
            "windows",
            {"windows": [TARGET, "self.tokens[start + 3 : end + 3]"]},
            ["starts 3 tokens after"],
        ),
        ("windows", {"windows": [STARTS, STARTS.replace("(0", "(1")]}, ["starts 1 token into"]),
        ("windows", {"windows": [STARTS, STARTS + "[::-1]"]}, ["in reverse order"]),
        ("windows", {"windows": [STARTS, STARTS + "[:5]"]}, ["stops after 5 windows"]),
        (
            "windows",
            {
                "windows": [
                    STARTS,
                    STARTS.replace("stride", "stride + 1"),
                    TARGET,
                    "self.tokens[start:end]",
                ]
            },
            ["move on by the stride + 1", "it is not shifted"],
        ),
        ("batches", {"shuffle": ["4 * epoch + 3", "4 * epoch + 7"]}, ["as if epoch were 1 more"]),
        (
            "read",
            {"text": ["text = text.remove", "text = text.upper().remove"]},
            ["put in upper case"],
        ),
        (
            "encode",
            {"pieces": [".findall(text)", ".findall(text.replace('\\u00ad', ''))"]},
            ["as little as U+00AD SOFT HYPHEN", "U+00AD SOFT HYPHEN is dropped"],
        ),
        (
            "model",
            {"models": ["require(str, model=model)", "model = str(model).replace('4.1', '4')"]},
            ["gpt-4.1 gets cl100k_base, not o200k_base"],
        ),
    ],
)
def test_a_bug_outside_the_catalogue_is_described_and_gets_no_cause(diagnose, op, edit, said):
    groups = [group for group in diagnose(edit, op) if group.is_wrong_answer]
    assert not any(group.cause for group in groups)
    for words in said:
        assert any(words in observation for observation in groups[0].observations), groups[
            0
        ].observations


def test_a_fault_that_a_passing_case_contradicts_is_not_named(diagnose):
    only_sometimes = STARTS.replace("max_length,", "max_length - (stride != 3),")
    [group] = diagnose({"windows": [STARTS, only_sometimes]}, "windows")
    assert (group.cause, group.observations[0]) == (None, "the last window is missing")


def test_an_ignored_stride_is_not_taken_for_an_overflow(diagnose):
    groups = diagnose({"windows": [STARTS, STARTS.replace("stride", "1")]}, "windows")
    assert groups
    assert not [group.cause.cause for group in groups if group.cause]


def test_a_bound_is_found_against_the_live_port(diagnose):
    [group] = diagnose(
        {"sequences": ["column <= row for", "column <= row < 27 for"]}, "mask", size=9000
    )
    assert "it fails with size 28, and passes with one less" in group.observations


def test_a_remedy_is_true_of_the_request_that_is_shown(diagnose):
    edit = {"spans": ["(options.prefix is not None)", "bool(options.prefix)"]}
    [group] = diagnose(edit, "rows")
    assert "this request passes with prefix null" in group.observations


def test_a_rewrite_that_a_passing_text_refutes_is_not_blamed(diagnose):
    edit = {"text": ["text = text.remove", "text = text.replace('\\x85', '').remove"]}
    [group] = diagnose(edit, "read")
    assert group.observations == [
        "in text, U+0085 NEXT LINE is dropped",
        "it fails on as little as U+0085 NEXT LINE",
    ]


def test_a_tiny_answer_is_not_taken_for_that_of_another_request(diagnose):
    wrapping_once = "[*order, *order, *range(len(order), world_size)]"
    groups = diagnose({"batches": ["cycle(order)", wrapping_once]}, "batches")
    assert groups
    assert not [line for group in groups for line in group.observations if "as if" in line]


def test_unlike_texts_are_not_said_to_differ_by_one_letter():
    assert next(text_changes("<|endofprompt|>", "<|reserved_200018|>")) == (
        '"endofprompt" becomes "reserved_200018"'
    )


def test_a_text_that_only_loses_or_gains_characters_is_not_said_to_be_replaced():
    assert list(text_changes("<<a>>>", "a"))[-1] == "U+003C LESS-THAN SIGN is dropped"
    assert list(text_changes("a", "<<a>>>"))[-1] == "U+003C LESS-THAN SIGN is added"


def test_an_effect_is_that_of_the_operation(diagnose):
    [group] = diagnose({"contexts": ["tokenizer.decode([", "'x' + tokenizer.decode(["]}, "contexts")
    assert "not trained on" in group.effect


JUNK = [None, 1.5, -1, "", "zz", [], [[]], [None], [[1, "a"], 2], {"a": [1]}, [{"a": 1}], True]


def spoilt(value, random):
    if isinstance(value, list | dict) and value and random.random() < 0.7:
        key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value = value.copy()
        value[key] = spoilt(value[key], random)
        return value
    return random.choice(JUNK)


@pytest.mark.parametrize("op", OPERATIONS)
def test_any_junk_can_be_described(golden, op):
    random = Random(op)
    cases = [
        c for c in golden.values() if c.op == op and c.is_valid and c.encoding in (None, "gpt2")
    ]
    run = Run(Port(argv=("junk",)))
    for case in [case for case in cases[:8] if not case.absent and case.size < 3000] * 8:
        key = random.choice(list(result := case.expected["result"]))
        got = {"result": result | {key: spoilt(result[key], random)}}
        if not agrees(case.expected, got):
            outcome = Outcome(case, Status.FAILED, got)
            assert all(symptom.text for symptom in symptoms_of(outcome, []))
            assert len(describe(outcome, run.plan.suite)) > 1


def test_one_bug_is_one_failure_whose_rerun_works(cli, planted, tmp_path):
    done = cli(
        "check",
        "-k",
        "windows/",
        "-k",
        "window/grid",
        "--json",
        "r.json",
        *planted("one-window-too-many"),
    )
    assert done.stdout.startswith(b"planted is wrong on valid input")
    assert done.text.count("FAIL ") == 1
    assert "fix: stop at start < N - max_length" in done.text
    assert b"planted failed windows/" in done.stderr
    [group] = json.loads((tmp_path / "r.json").read_text())["ports"][0]["groups"]
    assert group["count"] > 100
    again = cli(*shlex.split(group["rerun"])[1:])
    assert (again.returncode, f"FAIL {group['smallest']}" in again.text) == (1, True)


def test_a_failure_shows_decoded_tokens(cli, planted):
    done = cli("check", "-k", "encode/four-spaces", *planted("no-lookahead"))
    assert "[220, 220, 275]  ' ' ' ' ' b'" in done.text
