"""Snapshots and `diff` see a change in the code's own tokenizer, text handling and defaults."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from tokenwindow_conformance.cli import commands
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.snapshots import own_batches

pytestmark = pytest.mark.slow

CODE = """
import tiktoken


def make_loader(txt, max_length=16, stride=8, batch_size=2):
    ids = tiktoken.get_encoding("gpt2").encode(txt)
    starts = range(0, len(ids) - max_length, stride)
    for first in range(0, len(starts), batch_size):
        rows = [ids[at : at + max_length + 1] for at in starts[first : first + batch_size]]
        yield {
            "input_ids": [row[:-1] for row in rows],
            "targets": [row[1:] for row in rows],
            "weights": [1.0 for row in rows],
        }
"""
EDITS = {
    "tokenizer": ('"gpt2"', '"cl100k_base"'),
    "text handling": ("encode(txt)", "encode(txt.lower())"),
    "default stride": ("stride=8", "stride=4"),
    "default batch size": ("batch_size=2", "batch_size=3"),
    "another key": ("1.0", "0.5"),
}
EMIT = ["emit", "--text", "ferry.txt", "--from", "mine.py:make_loader", "--max-length", "4"]
CHECK = ["check", "mine.py:make_loader", "--fixtures"]


def run(*arguments):
    done = CliRunner().invoke(commands, arguments, standalone_mode=False, catch_exceptions=False)
    return done.return_value, done.output


@pytest.fixture(scope="module")
def project(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(root / "docs/examples/ferry.txt", folder)
    (folder / "mine.py").write_text(CODE)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert run(*EMIT, "--out", "snap")[0] == 0
    return folder


@pytest.fixture(autouse=True)
def in_a_copy(project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(project, tmp_path / "copy"))


def edit(name, file="mine.py"):
    Path(file).write_text(CODE.replace(*EDITS[name]))


def test_unchanged_code_is_unchanged():
    status, shown = run(*CHECK, "snap")
    assert (status, ": unchanged" in shown) == (0, True)


@pytest.mark.parametrize("name", EDITS)
def test_check_sees_the_change(name, third_party):
    if name == "tokenizer":
        third_party("cl100k_base")
    edit(name)
    status, shown = run(*CHECK, "snap")
    assert (status, ": changed" in shown, "batches of ferry" in shown) == (1, True, True)


def test_emit_shows_the_change_and_keeps_the_snapshot():
    before = Path("snap/batches.json").read_bytes()
    edit("text handling")
    status, shown = run(*EMIT, "--out", "snap")
    assert (status, ">>464 'The'" in shown, ">>1169 'the'" in shown) == (1, True, True)
    assert Path("snap/batches.json").read_bytes() == before


def test_diff_sees_the_change():
    edit("default stride", "other.py")
    status, shown = run(
        "diff", "mine.py:make_loader", "other.py:make_loader", "--text", "ferry.txt"
    )
    assert (status, "batches of ferry with its own defaults" in shown) == (1, True)


def test_a_tokenizer_that_cannot_be_loaded_has_no_stand_in():
    Path("mine.py").write_text(CODE.replace("gpt2", "absent"))
    with pytest.raises(CannotRun, match="absent"):
        run(*EMIT, "--out", "other")


def test_an_older_snapshot_is_current_and_says_what_it_does_not_cover():
    manifest = json.loads(Path("snap/manifest.json").read_text())
    del manifest["suite"], manifest["files"]["batches.json"]
    Path("snap/manifest.json").write_text(json.dumps(manifest))
    Path("snap/batches.json").unlink()
    status, shown = run(*CHECK, "snap")
    assert (status, "does not cover its own tokenizer" in shown) == (0, True)
    assert run(*EMIT, "--out", "snap", "--check")[0] == 0
    assert run(*EMIT, "--out", "snap", "--check", "--stride", "2")[0] == 1
    assert run(*EMIT, "--out", "snap")[0] == 0
    assert own_batches.stored_in(Suite(Path("snap")))
