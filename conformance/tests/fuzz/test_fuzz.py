import json
import shlex
import sys
from pathlib import Path
from string import ascii_lowercase

import pytest
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import Lowercase
from tokenizers.pre_tokenizers import WhitespaceSplit

from tokenwindow_conformance.check.plan import Plan
from tokenwindow_conformance.check.run import Run
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.fuzz import fuzzer
from tokenwindow_conformance.fuzz.oracles import of_reference
from tokenwindow_conformance.ports.port import Port

pytestmark = pytest.mark.slow

TESTS = Path(__file__).parents[1]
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


@pytest.fixture
def planted(tmp_path):
    """Only the fault's stage is declared, since a lap of every operation takes seconds."""
    (tmp_path / "planted.py").write_text(SERVE_ONE_STAGE)
    return lambda fault: ["--", sys.executable, "planted.py", fault]


def rerun(done):
    [line] = [line for line in done.text.splitlines() if "rerun: " in line]
    return shlex.split(line.partition("rerun: ")[2])[1:]


@pytest.mark.parametrize(
    ("fault", "size"), [("one-window-too-many", 90), ("last-swap-skipped", 110), ("unicode-14", 90)]
)
def test_a_finding_is_shrunk_saved_and_replayed(cli, tmp_path, planted, fault, size):
    done = cli("fuzz", "--seconds", 300, *planted(fault))
    assert done.returncode == 1
    saved = json.loads((tmp_path / "fuzz-failures" / "cases" / "fuzz.jsonl").read_text())
    assert len(json.dumps(saved["args"])) <= size
    assert cli(*rerun(done)).returncode == 1
    assert cli("check", "--fixtures", "fuzz-failures", "php").returncode == 0


@pytest.mark.parametrize("flaw", [{"caches_by_length": True}, {"wrong_from": 50}])
def test_a_finding_that_needs_earlier_requests_is_saved_with_them(cli, flaw):
    adapter = [sys.executable, TESTS / "check/offering_adapter.py"]
    offer = json.dumps({"ops": ["windows"], **flaw})
    done = cli("fuzz", "--level", "values", "--", *adapter, offer)
    assert (done.returncode, "only after earlier requests" in done.text) == (1, True)
    assert cli(*rerun(done)).returncode == 1


def test_a_port_is_fuzzed_against_a_tokenizer_json(cli, tmp_path):
    names = ["[UNK]", *ascii_lowercase, *(f"##{letter}" for letter in ascii_lowercase)]
    codec = Tokenizer(WordPiece({name: n for n, name in enumerate(names)}, unk_token="[UNK]"))
    codec.pre_tokenizer = WhitespaceSplit()
    codec.save(str(tmp_path / "cased.json"))
    codec.normalizer = Lowercase()
    codec.save(str(tmp_path / "tokenizer.json"))

    def fuzz(file):
        adapter = [sys.executable, TESTS / "tokenizers_adapter.py", file, "tiny"]
        options = ["--tokenizer", "tokenizer.json", "--seconds", 1]
        return cli("fuzz", *options, "--", *adapter, XDG_CACHE_HOME=str(tmp_path / "cache"))

    assert fuzz("tokenizer.json").returncode == 0
    done = fuzz("cased.json")
    assert (done.returncode, "disagrees with tokenizers" in done.text) == (1, True)
    saved = json.loads((tmp_path / "fuzz-failures" / "cases" / "fuzz.jsonl").read_text())
    assert len(saved["args"]["text"]) == 1
    assert cli(*rerun(done)).returncode == 1


def test_findings_accumulate(cli, tmp_path, planted):
    for fault in ("text-trimmed", "target-not-shifted"):
        cli("fuzz", "--seconds", 300, *planted(fault))
    assert json.loads((tmp_path / "fuzz-failures" / "manifest.json").read_text())["cases"] == 2


def test_a_sound_port_leaves_nothing_behind(cli, tmp_path):
    assert cli("fuzz", "--seconds", 1, "php").returncode == 0
    assert not list(tmp_path.iterdir())


def test_a_crash_is_a_finding_and_no_ops_is_no_pass(cli, scripted):
    assert cli("fuzz", *scripted("crash-to-reject")).returncode == 1
    assert cli("fuzz", *scripted("no-ops")).returncode == 2


def test_an_encoding_that_was_asked_for_and_not_fuzzed_is_no_pass(cli, scripted, third_party):
    third_party("o200k_base")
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
