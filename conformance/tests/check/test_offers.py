"""A port is asked what its greeting offers, and the verdict names what it does not."""

import json
import sys
from pathlib import Path

import pytest

from tokenwindow_conformance.check.outcome import Status
from tokenwindow_conformance.check.plan import Plan
from tokenwindow_conformance.check.report import summary
from tokenwindow_conformance.check.runner import run_port
from tokenwindow_conformance.ports.port import Port

ADAPTER = str(Path(__file__).with_name("offering_adapter.py"))


@pytest.fixture
def check(golden):
    def run(*patterns, level="values", strict=False, **offer):
        plan = Plan(level=level, strict=strict)
        plan.all_cases = [c for c in golden.values() if c.id.startswith(patterns)]
        return run_port(Port(argv=(sys.executable, ADAPTER, json.dumps(offer))), plan)

    return run


def test_r50k_base_gets_the_cases_of_gpt2(check):
    run = check("encode/mixed/", ops=["encode"], encodings=["r50k_base"])
    assert summary.totals(run) == "60 passed"


def test_pattern_cases_still_test_a_port_that_has_no_allow_mode(check):
    offer = {"ops": ["encode"], "encodings": ["gpt2"], "special": ["ordinary"]}
    run = check("encode/white-space/", "encode/special/between/", **offer)
    assert summary.totals(run) == "17 passed, 1 unsupported"
    assert summary.limits(run) == ["unsupported, 1 case: it has no special-token mode allow"]
    assert summary.totals(check("encode/white-space/", trims=True, **offer)) == "16 failed"


def test_a_largest_id(check):
    run = check("windows/ids/", ops=["windows"], max_id=65535)
    assert summary.totals(run) == "4 passed, 3 unsupported"
    assert summary.limits(run) == ["unsupported, 3 cases: its largest ID is 65,535"]


def test_a_fixed_stride_is_given_every_shape_and_is_named(check):
    run = check("windows/long-window", "windows/stride-", ops=["windows"], stride="length")
    assert summary.totals(run) == "3 passed"
    assert any("stride" in limit for limit in summary.limits(run))


def test_an_unsupported_reply_is_never_a_pass(check):
    offer = {"ops": ["windows"], "declines_stride": 2}
    run = check("windows/grid/n5-l1", level="full", strict=True, **offer)
    assert (run.verdict, run.exit_status) == ("partial", 1)
    assert summary.limits(run) == ["unsupported, 1 case: not that stride"]
    assert check("windows/ids/", **offer).exit_status == 2


def test_an_adapter_of_edition_1_is_not_asked_what_came_later(check):
    first, second = (check("model/", level="full", ops=["model"], edition=n) for n in (1, 2))
    assert first.verdict == second.verdict == "conforms"
    asked = [
        {o.case.args["model"] for o in r.having(Status.PASSED) if o.case.is_valid}
        for r in (first, second)
    ]
    assert asked[1] - asked[0] == {"text-davinci-edit-001", "code-davinci-edit-001", "gpt-oss-x"}
    assert ["edition 2 adds" in "".join(summary.limits(run)) for run in (first, second)] == [
        True,
        False,
    ]


def test_a_key_that_an_old_adapter_had_for_itself_is_ignored(check):
    run = check("windows/ids/", level="full", ops=["windows"], edition="2021", notes="mine")
    assert (run.verdict, len(run.greeting.notes)) == ("conforms", 2)
