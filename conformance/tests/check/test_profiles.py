"""A right partial port is told which profiles it meets, and no other port is."""

import json

import pytest

from tokenwindow_conformance.check.plan import Plan
from tokenwindow_conformance.check.report import summary
from tokenwindow_conformance.check.run import Run
from tokenwindow_conformance.fixtures.case import Case
from tokenwindow_conformance.fixtures.outcome import Outcome, Status
from tokenwindow_conformance.ports.port import Port
from tokenwindow_conformance.protocol.greeting import Greeting
from tokenwindow_conformance.protocol.operations import OPERATIONS
from tokenwindow_conformance.protocol.profiles import PROFILES


def outcome(op, status=Status.PASSED, encoding="gpt2", undeclared=None):
    case = Case(op, "", "", op, {"encoding": encoding}, {"result": {}})
    return Outcome(case, status, undeclared=undeclared)


def run_with(*outcomes, stride=None, **options):
    greeting = Greeting("port", [], stride=stride)
    return Run(Port("python"), greeting, list(outcomes), Plan(strict=True, **options))


BOTH = [outcome("encode"), outcome("decode")]
NO_CL100K = outcome("encode", Status.UNSUPPORTED, "cl100k_base", "cl100k_base")


def test_profiles_hold_only_real_operations():
    assert all(set(ops) <= OPERATIONS.keys() for ops in PROFILES.values())


def test_a_port_of_windows_alone(check, offering, tmp_path):
    done = check("--json", "r.json", *offering(ops=["windows"]))
    assert (done.status, "offering: meets the windows profile: " in done.text) == (0, True)
    assert "unsupported" not in done.text
    assert "the core profile also needs read, encode, decode, batches and pipeline" in done.text
    [port] = json.loads((tmp_path / "r.json").read_text())["ports"]
    assert (port["verdict"], port["profiles"]) == ("partial", ["windows"])


def test_strict_fails_a_port_that_lacks_an_operation_of_the_profile(check, offering):
    chosen = ["--profile", "windows", "--profile", "tokenizer", "-k", "*/empty"]
    port = offering(ops=["encode"], encodings=["gpt2"])
    assert (check(*chosen, *port).status, check(*chosen, "--strict", *port).status) == (0, 1)


def test_the_encodings_that_a_port_declares_are_enough_unless_others_are_named():
    run = run_with(*BOTH, NO_CL100K, profiles=("tokenizer",))
    assert (summary.verdict(run), run.exit_status) == ("conforms to the tokenizer profile", 0)
    run = run_with(*BOTH, NO_CL100K, profiles=("tokenizer",), encodings=("gpt2", "cl100k_base"))
    assert (run.profiles, run.exit_status) == ([], 1)


@pytest.mark.parametrize("status", [status for status in Status if status is not Status.PASSED])
def test_one_case_that_did_not_pass_loses_the_profile(status):
    run = run_with(*BOTH, outcome("decode", status), profiles=("tokenizer",))
    assert (run.profiles, run.exit_status) == ([], 2 if status is Status.TOO_SLOW else 1)
    assert "profile" not in summary.verdict(run)


def test_a_port_with_no_encoding_is_no_tokenizer():
    refusal = outcome("encode", encoding="misspelt")
    assert run_with(refusal, NO_CL100K, profiles=("tokenizer",)).exit_status == 1


def test_a_fixed_stride_is_not_the_whole_of_windows():
    run = run_with(outcome("windows"), stride="length", profiles=("windows",))
    assert (run.verdict, run.profiles, run.exit_status) == ("partial", [], 1)


def test_a_filtered_run_meets_no_profile():
    assert run_with(*BOTH).profiles == ["tokenizer"]
    assert run_with(*BOTH, patterns=("*/empty",)).profiles == []
