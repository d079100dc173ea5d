import json
import sys

import pytest

from tokenwindow_conformance.check.plan import Plan
from tokenwindow_conformance.check.run import Run
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.fuzz import fuzzer
from tokenwindow_conformance.fuzz.oracles import of_reference
from tokenwindow_conformance.ports.port import Port

SERVE_ONE_STAGE = """
import sys
from functools import partial
from tokenwindow_conformance.faults import catalogue, plant
from tokenwindow_conformance.ports.python_adapter import serve
from tokenwindow_conformance.protocol.operations import STAGES

fault = catalogue()[sys.argv[1]]
greeting = {"name": "planted", "ops": STAGES[fault.stage], "encodings": ["gpt2"]}
serve(greeting, partial(plant.faulty_reply, fault))
"""


def planted(fault):
    """Only the fault's stage is declared, since a lap of every operation takes seconds."""
    return ["--", sys.executable, "-c", SERVE_ONE_STAGE, fault]


@pytest.mark.parametrize(
    ("fault", "size"), [("one-window-too-many", 90), ("last-swap-skipped", 110), ("unicode-14", 90)]
)
def test_a_finding_is_shrunk_saved_and_replayed(cli, tmp_path, fault, size):
    assert cli("fuzz", "--seconds", 300, *planted(fault)).returncode == 1
    saved = json.loads((tmp_path / "fuzz-failures" / "cases" / "fuzz.jsonl").read_text())
    assert len(json.dumps(saved["args"])) <= size
    assert cli("check", "--fixtures", "fuzz-failures", *planted(fault)).returncode == 1
    assert cli("check", "--fixtures", "fuzz-failures").returncode == 0


def test_findings_accumulate(cli, tmp_path):
    for fault in ("text-trimmed", "target-not-shifted"):
        cli("fuzz", "--seconds", 300, *planted(fault))
    assert json.loads((tmp_path / "fuzz-failures" / "manifest.json").read_text())["cases"] == 2


def test_a_sound_port_leaves_nothing_behind(cli, tmp_path):
    assert cli("fuzz", "--seconds", 1, "php").returncode == 0
    assert not list(tmp_path.iterdir())


def test_a_crash_is_a_finding_and_no_ops_is_no_pass(cli, scripted):
    assert cli("fuzz", *scripted("crash-to-reject")).returncode == 1
    assert cli("fuzz", *scripted("no-ops")).returncode == 2


def test_an_encoding_that_was_asked_for_and_not_fuzzed_is_no_pass(cli, scripted):
    done = cli("fuzz", "--encoding", "o200k_base", *scripted("well"))
    assert (done.returncode, "does not declare o200k_base" in done.text) == (2, True)


def test_too_few_requests_are_no_pass(monkeypatch, scripted):
    def search(overtime):
        monkeypatch.setattr(fuzzer, "OVERTIME_SECONDS", overtime)
        port = Port(argv=tuple(scripted("well")[1:]))
        with port.connect(60) as connection:
            run = Run(port, connection.greeting, plan=Plan(Suite()))
            searcher = fuzzer.Fuzzer(connection, run, of_reference("gpt2"), seed=0)
            assert searcher.search(seconds=1e-9) is None
        return searcher.asked.total()

    assert search(overtime=600) >= 100
    with pytest.raises(CannotRun, match="too few"):
        search(overtime=0)


def test_level_values_sends_nothing_to_refuse(cli, scripted):
    done = cli("fuzz", "--seconds", 1, "--level", "values", *scripted("crash-to-reject"))
    assert (done.returncode, "only valid input" in done.text) == (0, True)
