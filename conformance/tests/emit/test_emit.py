"""Emitting golden cases, and folders from a user's own texts."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from tokenwindow_conformance.cases import encodings
from tokenwindow_conformance.cases.generated import Questions
from tokenwindow_conformance.commands.emit import emit
from tokenwindow_conformance.emit import emitter
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.faults import catalogue
from tokenwindow_conformance.faults.plant import faulty_reply
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.protocol.messages import as_answer
from tokenwindow_reference import Tokenizer

TEXT = "The ferry leaves at six, and we'll be on it.\nSo will the giraffe 🦒.\n"
FORMAT_1 = Path(__file__).with_name("format-1")


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def mine(tmp_path):
    (text := tmp_path / "My Text.txt").write_bytes(TEXT.encode())
    arguments = ["--text", str(text), "--out", str(tmp_path / "mine")]
    assert CliRunner().invoke(emit, arguments).exit_code == 0
    return tmp_path / "mine"


def test_emit_keeps_the_cases_of_absent_files(offline, monkeypatch):
    for name, value in offline.items():
        monkeypatch.setenv(name, value)
    some = emitter.Emitter({}, bundled=True)
    some.add_cases("encodings", encodings.cases())
    some.add_generated("combinations", [Questions("decode"), Questions("mask")])
    assert some.files["cases/encodings.jsonl"] == Suite().read("cases/encodings.jsonl")
    committed = Suite().read("cases/combinations.jsonl").splitlines()
    kept = [line for line in committed if json.loads(line)["op"] in ("decode", "mask")]
    assert some.files["cases/combinations.jsonl"].splitlines() == kept
    assert {name.partition("/")[0] for name in some.unverified} & {"decode", "mask"} == {"decode"}

    monkeypatch.setattr(emitter, "golden_fixtures", lambda: some)
    assert isinstance(CliRunner().invoke(emit, ["--check", "--strict"]).exception, CannotRun)


def test_a_users_fixtures_pass_sound_ports_and_fail_a_wrong_one(cli, mine, planted):
    done = cli("check", "--strict", "--fixtures", mine)
    assert done.returncode == 0
    assert f"my-text: {len(Tokenizer('gpt2').encode(TEXT))} tokens" in done.text
    assert cli("check", "--fixtures", mine, *planted("target-not-shifted")).returncode == 1


def test_a_file_as_windows_saves_it_gives_the_same_ids(cli, mine, tmp_path):
    before = (mine / "tokens" / "my-text.gpt2.json").read_bytes()
    (tmp_path / "My Text.txt").write_bytes(("\ufeff" + TEXT.replace("\n", "\r\n")).encode())
    arguments = ["emit", "--text", "My Text.txt", "--out", mine]
    assert cli(*arguments, "--check").returncode == 1
    assert cli(*arguments).returncode == 0
    assert (mine / "tokens" / "my-text.gpt2.json").read_bytes() == before
    assert cli("check", "--fixtures", mine).returncode == 0


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("cases/texts.jsonl", b'"stride":4', b'"stride":3', "edited or damaged"),
        ("cases/texts.jsonl", b"\n", b"\r\n", "CRLF"),
        ("texts/my-text.txt", b"six", b"ten", "edited or damaged"),
        ("manifest.json", b'"format": 1', b'"format": 2', "upgrade"),
        ("manifest.json", b'"cases/texts.jsonl"', b'"../texts.jsonl"', "outside"),
        ("manifest.json", b"}", b"", "cannot be read"),
    ],
)
def test_damage_is_the_fixtures_fault(cli, mine, file, old, new, words):
    (mine / file).write_bytes((mine / file).read_bytes().replace(old, new))
    done = cli("check", "--fixtures", mine)
    assert done.returncode == 2
    assert words in done.text and "not the port" in done.text


def test_emit_overwrites_nothing_of_the_users(cli, mine, tmp_path):
    (mine / "texts" / "other.txt").write_text("precious")
    (tmp_path / "other.txt").write_text(TEXT, encoding="utf-8")
    (tmp_path / "latin.txt").write_bytes(b"caf\xe9")
    before = contents(mine)
    for file in ("other.txt", "latin.txt", "absent.txt"):
        assert cli("emit", "--text", file, "--out", mine).returncode == 2
    assert contents(mine) == before


def test_a_format_1_folder_still_opens(cli, tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "stored")
    assert cli("check", "--strict", "--fixtures", "stored").returncode == 0


@pytest.mark.parametrize("count", [2, 5, 6, 7, 8, 9, 2515])
def test_a_users_fixtures_reach_both_sides_of_the_last_window(tmp_path, count):
    (tmp_path / "a.txt").write_text(" a" * count)
    arguments = ["--text", str(tmp_path / "a.txt"), "--out", str(tmp_path / "out")]
    assert CliRunner().invoke(emit, arguments).exit_code == 0
    cases = Suite(tmp_path / "out").cases(["windows"])
    for fault in map(catalogue().get, ("last-window-lost", "one-window-too-many")):
        assert any(c.expected != as_answer(faulty_reply(fault, c.op, c.args)) for c in cases)
