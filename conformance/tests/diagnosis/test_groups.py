"""What the report says of a wrong port. Most of these bugs are in no catalogue."""

import json
import shlex
from dataclasses import replace
from random import Random

import pytest

from tokenwindow_conformance.check.plan import Plan
from tokenwindow_conformance.check.report.difference import describe
from tokenwindow_conformance.diagnosis.budget import reference_answer
from tokenwindow_conformance.diagnosis.group import after_earlier_requests
from tokenwindow_conformance.diagnosis.measuring import findings_of
from tokenwindow_conformance.faults import catalogue, together
from tokenwindow_conformance.faults.plant import faulty_reply
from tokenwindow_conformance.fixtures.case import Case
from tokenwindow_conformance.fixtures.outcome import Outcome, Status
from tokenwindow_conformance.protocol.arguments.argument import Dice
from tokenwindow_conformance.protocol.messages import agrees, as_answer
from tokenwindow_conformance.protocol.operations import OPERATIONS

pytestmark = pytest.mark.slow

PLAN = Plan()


def small(golden, *ops):
    cases = [c for c in golden.values() if c.op in ops and c.encoding in (None, "gpt2")]
    cases = [case for case in cases if not case.absent and len(case.args_json()) < 1500]
    # A size is asked last, since a long answer is slow to build.
    return [c for c in cases if OPERATIONS[c.op].cost(c.args) < 5000 and c.size < 1500]


def made(op, requests):
    return [
        Case(f"made/{n}", "X1", "", op, a, reference_answer(op, a)) for n, a in enumerate(requests)
    ]


@pytest.fixture
def diagnose(golden, diagnosed):
    def groups(answer, *ops, cases=(), **offers):
        run = diagnosed(answer, PLAN, cases or small(golden, *ops), **offers)
        assert not run.limits
        return run.groups

    return groups


def planting(*names):
    fault = together(tuple(catalogue()[name] for name in names))
    return lambda op, args: as_answer(faulty_reply(fault, op, args))


def misreading(**changes):
    """The reference, after a change to some arguments of each valid request."""

    def answer(op, args):
        if "error" in (right := reference_answer(op, args)):
            return right
        return reference_answer(op, args | {name: f(args[name]) for name, f in changes.items()})

    return answer


def cutting(starts=lambda found, args: found, shift=1, short=0, convert=int):
    def answer(op, args):
        if "error" in (right := reference_answer(op, args)):
            return right
        tokens, length = args["tokens"], args["max_length"]
        found = starts(range(0, len(tokens) - length, args["stride"]), args)
        targets = [
            list(map(convert, tokens[at + shift : at + length + shift - short])) for at in found
        ]
        return {
            "result": {"inputs": [tokens[at : at + length] for at in found], "targets": targets}
        }

    return answer


def names(group):
    return [each.name for each in group.findings]


@pytest.mark.parametrize(
    ("faults", "ops"),
    [
        (["masked-by-value", "bom-kept"], ["read", "collate"]),
        (["last-window-lost", "short-text-is-empty"], ["windows"]),
        (["seed-zero-is-none", "always-drops-last"], ["batches"]),
    ],
)
def test_each_of_two_bugs_gets_its_cause(diagnose, faults, ops):
    groups = diagnose(planting(*faults), *ops)
    assert {group.cause.name for group in groups if group.cause} == set(faults)
    assert all(group.effect for group in groups if group.is_wrong_answer)


def test_faults_whose_edits_make_no_program_are_not_planted_together():
    assert together((catalogue()["zeros-filtered"], catalogue()["ids-in-16-bits"])) is None


def test_a_wrong_answer_comes_before_lenience(diagnose):
    groups = diagnose(planting("short-text-is-empty", "ids-in-16-bits"), "windows")
    assert [(g.cause.name, g.is_wrong_answer) for g in groups] == [
        ("ids-in-16-bits", True),
        ("short-text-is-empty", False),
    ]


def wider(found, args):
    return range(0, found.stop, found.step + 1)


def shouting(op, args):
    answer = reference_answer(op, args)
    return {"result": {"text": answer["result"]["text"].upper()}} if "result" in answer else answer


def without_soft_hyphens(text):
    return text.replace("\u00ad", "")


@pytest.mark.parametrize(
    ("op", "port", "said"),
    [
        ("windows", cutting(short=1), ["each target is 1 token too short"]),
        ("windows", cutting(convert=float), ["targets holds floats"]),
        ("windows", cutting(shift=3), ["starts 3 tokens after"]),
        ("windows", cutting(lambda s, _: range(1, s.stop, s.step)), ["starts 1 token into"]),
        ("windows", cutting(lambda starts, _: starts[::-1]), ["in reverse order"]),
        ("windows", cutting(lambda starts, _: starts[:5]), ["stops after 5 windows"]),
        ("windows", cutting(wider, shift=0), ["move on by the stride + 1", "it is not shifted"]),
        ("batches", misreading(epoch=lambda epoch: epoch + 1), ["as if epoch were 1 more"]),
        ("read", shouting, ["in upper case"]),
        ("encode", misreading(text=without_soft_hyphens), ["U+00AD SOFT HYPHEN is dropped"]),
    ],
)
def test_a_bug_outside_the_catalogue_is_described_and_gets_no_cause(diagnose, op, port, said):
    groups = [group for group in diagnose(port, op) if group.is_wrong_answer]
    assert not any(group.cause for group in groups)
    for words in said:
        assert words in "\n".join(groups[0].observations)


def test_a_fault_that_a_passing_case_contradicts_is_not_named(diagnose):
    def mostly_too_few(starts, args):
        return range(0, starts.stop - (args["stride"] != 3), starts.step)

    [group] = diagnose(cutting(mostly_too_few), "windows")
    assert (group.cause, names(group)[0]) == (None, "end/last-missing")


def test_a_cause_that_is_only_part_of_the_mistake_is_not_named(diagnose):
    [group] = diagnose(cutting(lambda starts, _: starts[:-1]), "windows")
    assert (group.cause, names(group)[0]) == (None, "end/last-missing")


def test_a_port_that_joins_ids_with_commas_is_told_nothing_untrue(diagnose):
    fault = catalogue()["leak-found-by-digits"]
    commas = replace(fault, edit={"extras/audit": ['f"<{token}>"', 'f"{token},"']})
    rows = {"train": [[[23, 5, 6], [5, 6, 7]]], "validation": [[[3, 5, 8], [5, 8, 9]]]}
    cases = made("overlap", [rows | {"vocabulary": {"<bos>": 0, "<eos>": 1}}])
    [group] = diagnose(lambda op, args: as_answer(faulty_reply(commas, op, args)), cases=cases)
    assert "with a comma only after each" in group.reason


def test_an_ignored_stride_is_not_taken_for_an_overflow(diagnose):
    groups = diagnose(misreading(stride=lambda _: 1), "windows")
    assert groups
    assert not any(group.cause for group in groups)


def test_a_bound_is_found_against_the_live_port(diagnose):
    cases = made("mask", [{"size": 3}, {"size": 60}])
    [group] = diagnose(misreading(size=lambda size: min(size, 27)), cases=cases)
    assert "it fails with size 28, and passes with one less" in group.observations


def test_shrinking_keeps_to_a_declared_stride(diagnose):
    cases = made("windows", [{"tokens": [5, 6, 7, 8, 9] * 180, "max_length": 40, "stride": 40}])
    [group] = diagnose(cutting(shift=3), cases=cases, stride="length")
    assert group.shown.case.args["stride"] == group.shown.case.args["max_length"]
    assert len(group.shown.case.args["tokens"]) < 50


def test_a_remedy_is_true_of_the_request_that_is_shown(diagnose):
    port = misreading(seed=lambda seed: seed and seed + 7)
    request = OPERATIONS["batches"].build({}, Dice(1), {"seed": 77, "count": 12})
    [group] = diagnose(port, cases=made("batches", [request]))
    assert "this request passes with seed null" in group.observations
    plain = group.shown.case.args | {"seed": None}
    assert port("batches", plain) == reference_answer("batches", plain)


def test_a_rewrite_that_a_passing_text_refutes_is_not_blamed(diagnose):
    cases = made("read", [{"hex": text.encode().hex()} for text in ("a\x85", "b ", "é")])
    [group] = diagnose(misreading(hex=lambda data: data.replace("c285", "")), cases=cases)
    assert group.observations[0] == "in text, U+0085 NEXT LINE is dropped"


def test_a_tiny_answer_is_not_taken_for_that_of_another_request(diagnose):
    cases = made("mask", [{"size": 1}, {"size": 2}])
    [group] = diagnose(misreading(size=lambda _: 1), cases=cases)
    assert "as-if/changed" not in names(group)


def test_an_effect_is_that_of_the_operation(diagnose):
    [group] = diagnose(misreading(size=lambda size: size + 7), cases=made("mask", [{"size": 3}]))
    assert "attend to other tokens" in group.effect


def test_what_needs_earlier_requests_is_one_kind_with_no_cause(diagnose):
    groups = diagnose(planting("last-window-lost", "short-text-is-empty"), "windows")
    merged = after_earlier_requests(groups)
    assert (merged.cause, merged.fix, names(merged)) == (None, "", ["state/earlier"])
    assert len(merged.members) == sum(len(group.members) for group in groups)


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
    for case in [case for case in small(golden, op) if case.is_valid][:8] * 8:
        key = random.choice(list(result := case.expected["result"]))
        got = {"result": result | {key: spoilt(result[key], random)}}
        if not agrees(case.expected, got):
            outcome = Outcome(case, Status.FAILED, got)
            assert all(each.words() for each in findings_of(outcome, []))
            assert len(describe(outcome, PLAN.suite)) > 1


def test_a_failure_shows_decoded_tokens():
    [case] = made("encode", [{"text": "a  b", "encoding": "gpt2", "special": "allow"}])
    outcome = Outcome(case, Status.FAILED, {"result": {"tokens": [64, 220, 220, 65]}})
    assert describe(outcome, PLAN.suite)[1:] == [
        "  expected tokens  [64, 220, 275]  'a' ' ' ' b'",
        "  got              [64, 220, 220, 65]  'a' ' ' ' ' 'b'",
    ]


def test_one_bug_is_one_failure_whose_rerun_works(cli, planted, tmp_path):
    done = cli("check", "-k", "windows/grid", "--json", "r.json", *planted("one-window-too-many"))
    assert done.stdout.startswith(b"planted is wrong on valid input")
    assert done.text.count("FAIL ") == 1
    assert "fix: stop at start < N - max_length" in done.text
    [group] = json.loads((tmp_path / "r.json").read_text())["ports"][0]["groups"]
    assert group["count"] > 10
    again = cli(*shlex.split(group["rerun"])[1:])
    assert (again.returncode, f"FAIL {group['smallest']}" in again.text) == (1, True)
