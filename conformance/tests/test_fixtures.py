"""The golden folder, and folders made from a user's own texts."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tokenwindow_conformance.emit.emitter import PLAIN
from tokenwindow_conformance.emit.versions import DIGESTS
from tokenwindow_conformance.fixtures.read import BUNDLED, Suite
from tokenwindow_conformance.ports.python_calls import CALLS
from tokenwindow_conformance.protocol.operations import OPERATIONS
from tokenwindow_reference import Tokenizer

TEXT = "The ferry leaves at six, and we'll be on it.\nSo will the giraffe 🦒.\n"
FORMAT_1 = Path(__file__).with_name("format-1")


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def mine(cli, tmp_path):
    (tmp_path / "My Text.txt").write_bytes(TEXT.encode())
    assert cli("emit", "--text", "My Text.txt", "--out", "mine").returncode == 0
    return tmp_path / "mine"


def test_the_golden_folder_is_small_and_ascii():
    assert sum(map(len, contents(BUNDLED).values())) < 10_000_000
    assert all(path.read_bytes().isascii() for path in BUNDLED.glob("cases/*"))
    for group in PLAIN:
        assert b'{"$' not in (BUNDLED / "cases" / f"{group}.jsonl").read_bytes()


def test_the_version_changes_with_the_cases():
    suite = Suite()
    assert suite.digest == DIGESTS[suite.version], "add a version to emit/versions.py, and emit"
    assert list(DIGESTS) == list(range(1, suite.version + 1))


def test_cases_cover_the_protocol_and_cite_real_rules(golden, root):
    rules = set(re.findall(r"^\*\*(\w\d+)\.\*\*", (root / "docs/spec.md").read_text("utf-8"), re.M))
    assert {case.rule for case in golden.values()} <= rules
    assert {case.op for case in golden.values()} == set(OPERATIONS) == set(CALLS)
    assert {case.expected["error"] for case in golden.values() if not case.is_valid} == {
        "invalid_argument",
        "invalid_token_file",
        "invalid_utf8",
        "missing_vocabulary",
        "out_of_range",
        "special_token",
        "too_large",
        "too_short",
        "unknown_token",
    }


def test_requests_hold_nothing_that_json_libraries_disagree_on():
    def integer(text):
        assert abs(int(text)) < 2**53

    def fraction(text):
        assert not float(text).is_integer()

    for line in (
        line for path in BUNDLED.glob("cases/*") for line in path.read_bytes().splitlines()
    ):
        args = json.loads(line)["args"]
        text = json.dumps(args, ensure_ascii=False).encode()  # fails on a lone surrogate
        json.loads(text, parse_int=integer, parse_float=fraction)


def test_emit_keeps_the_cases_of_absent_files(cli, offline, tmp_path):
    done = cli("emit", "--out", "again", **offline)
    assert (done.returncode, "not verified" in done.text) == (0, True)
    assert contents(tmp_path / "again") == contents(BUNDLED) | {".gitattributes": b"* -text\n"}
    assert cli("emit", "--check", "--strict", **offline).returncode == 2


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
