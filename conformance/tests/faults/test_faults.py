"""The catalogue: every fault fits the reference, says what it does, and is caught by a case."""

import json
import runpy
import signal
from collections import Counter
from pathlib import Path
from time import process_time

import pytest

import tokenwindow_reference as reference
from tokenwindow_conformance import faults
from tokenwindow_conformance.cases.generated import GENERATORS
from tokenwindow_conformance.faults import Fault, catalogue, edited_source, slips, written_faults
from tokenwindow_conformance.faults.plant import CRASHED, faulty_reply
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.fixtures.third_party import VOCABULARIES
from tokenwindow_conformance.ports.python_calls import reply
from tokenwindow_conformance.protocol.messages import as_answer
from tokenwindow_reference import available_encodings

pytestmark = pytest.mark.slow

SLOW = [fault for fault in written_faults() if fault.slow]
WRONG = [fault for fault in written_faults() if not fault.slow]
LARGE = {"texts", "encodings", "every-token", "sizes", "long"}


@pytest.fixture(scope="module")
def cases(golden):
    """By file, those that can run here."""
    here, suite = [None, *available_encodings()], Suite()
    files = {name: suite.read(name) for name in suite.digests if name.startswith("cases/")}
    found = {
        Path(name).stem: [golden[json.loads(line)["id"]] for line in data.splitlines()]
        for name, data in files.items()
    }
    return {
        name: [case for case in some if not case.absent and case.encoding in here]
        for name, some in found.items()
    }


def cases_for(fault, cases):
    """Those of its stage. Small ones of its own rule, which come first, mostly catch it."""
    ranked = [
        ((name in LARGE) != fault.slow, case.rule != fault.rule, case)
        for name, some in cases.items()
        for case in some
        if case.stage == fault.stage
    ]
    return [case for *_, case in sorted(ranked, key=lambda row: row[:2])]


def answer(fault, case):
    return as_answer(faulty_reply(fault, case.op, case.args))


def is_caught(fault, cases):
    """A crash does not count: it shows that the edit is broken, not that a case is sharp."""
    answers = ((case, answer(fault, case)) for case in cases_for(fault, cases))
    return any(got != {"error": CRASHED} and not case.accepts(got) for case, got in answers)


@pytest.mark.parametrize("fault", WRONG, ids=lambda fault: fault.name)
def test_a_golden_case_catches_each_fault(cases, third_party, fault):
    for module in fault.edit:
        edited_source(fault, module)  # it raises if the fault no longer fits
    if not is_caught(fault, cases):
        for encoding in VOCABULARIES:
            third_party(encoding)
        pytest.fail("no golden case gets a wrong answer")


@pytest.mark.parametrize(
    "name",
    [
        "sharded-loader-keeps-last",
        "labels-masked-by-value",
        "dollars-unescaped",
        "cache-renumbered",
        "leak-found-by-first-digits",
        "leak-found-by-last-digits",
    ],
)
def test_ports_that_once_conformed_need_no_case_of_their_own(cases, name):
    assert is_caught(catalogue()[name], {group: cases[group] for group in (*GENERATORS, "long")})


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a timer of CPU time")
@pytest.mark.parametrize("fault", SLOW, ids=lambda fault: fault.name)
def test_a_golden_case_stalls_each_slow_fault(cases, fault):
    """The limit is on CPU time, and is set by the sound reference, so load changes nothing."""

    def stall(*_):
        raise Stalled

    usual = signal.signal(signal.SIGPROF, stall)
    try:
        with pytest.raises(Stalled):
            for case in cases_for(fault, cases):
                started = process_time()
                reply(reference, case.op, case.args)
                signal.setitimer(signal.ITIMER_PROF, 1 + 20 * (process_time() - started))
                assert case.accepts(answer(fault, case))
                signal.setitimer(signal.ITIMER_PROF, 0)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, usual)


class Stalled(BaseException):
    """Not an Exception, which would pass for a crash of the planted port."""


def test_a_fault_that_only_crashes_is_not_caught(cases, monkeypatch):
    assert is_caught(catalogue()["text-split-by-utf16"], cases)
    monkeypatch.delattr(slips, "utf16_units")
    assert not is_caught(catalogue()["text-split-by-utf16"], cases)


@pytest.mark.parametrize("edit", [{"windows": ["no such text", ""]}, {"gone": ["a", "b"]}])
def test_a_fault_that_no_longer_fits_is_left_out(monkeypatch, edit):
    written = [catalogue()["bom-kept"], Fault("outdated", "windows", "W1", "", "", edit)]
    monkeypatch.setattr(faults, "written_faults", lambda: written)
    assert list(catalogue.__wrapped__()) == ["bom-kept"]


def test_each_fault_has_its_own_name_and_a_sentence_on_its_effect():
    assert max(Counter(fault.name for fault in written_faults()).values()) == 1
    assert [fault.name for fault in written_faults() if " " not in fault.effect] == []


def test_the_page_lists_the_catalogue(root):
    script = runpy.run_path(str(root / "conformance/scripts/fault_table.py"))
    assert script["page"]() == script["PAGE"].read_text(encoding="utf-8"), "run tox -e faults"
