"""Stored data keeps opening: a released commit writes it, and today's product reads it."""

import json
import subprocess
import sys

import pytest

import tokenwindow
from tokenwindow_conformance.ports.php import PHP_PORT, find_php

MODEL = {"type": "WordLevel", "unk_token": "?", "vocab": {"?": 0, "a": 1, "ferry": 2}}
TOKENIZER = {"version": "1.0", "model": MODEL, "pre_tokenizer": {"type": "Whitespace"}}
NO_WINDOWS = """
import json, sys
print(json.dumps({"protocol": 1, "name": "empty", "ops": ["windows"]}), flush=True)
for line in sys.stdin:
    result = {"inputs": [], "targets": []}
    print(json.dumps({"id": json.loads(line)["id"], "result": result}), flush=True)
"""
WRONG = ["--", sys.executable, "-c", NO_WINDOWS]


@pytest.fixture
def text(released):
    return released.folder / "docs/examples/ferry.txt"


def php(code, port, cwd):
    script = f"namespace TokenWindow; require '{port}/autoload.php'; {code}"
    return json.loads(subprocess.check_output([find_php(), "-r", script], cwd=cwd))


def test_no_golden_answer_has_changed(cli, released, third_party):
    third_party("o200k_base")
    done = cli("check", "python", "--strict", "--fixtures", released.folder / "fixtures")
    assert (done.returncode, "4,804 passed" in done.text) == (0, True), done.text


def test_the_first_releases_golden_cases_open(cli, first_released):
    done = cli("check", "php", "--fixtures", first_released.folder / "fixtures", "-k", "windows/")
    assert done.returncode == 0, done.text


def test_fixture_folders(cli, either_release, text, tmp_path):
    assert either_release.run("emit", "--text", text, "--out", "mine", cwd=tmp_path).returncode == 0
    fuzzed = either_release.run("fuzz", "--seconds", 300, "--out", "found", *WRONG, cwd=tmp_path)
    assert (fuzzed.returncode, (tmp_path / "found").is_dir()) == (1, True), fuzzed.stderr
    for folder in ("mine", "found"):
        assert cli("check", "python", "--strict", "--fixtures", folder).returncode == 0
        assert cli("check", "--fixtures", folder, *WRONG).returncode == 1
    assert cli("emit", "--text", text, "--out", "mine").returncode == 0


@pytest.mark.parametrize("source", [[], ["--from", "my_dataset.py:MyDataset"]])
def test_an_untouched_folder_or_snapshot_is_current(cli, released, text, tmp_path, source):
    code = (released.folder / "docs/examples/my_dataset.py").read_text()
    (tmp_path / "my_dataset.py").write_text(code)
    emit = ["emit", "--text", text, "--out", "mine", *source]
    assert released.run(*emit, cwd=tmp_path).returncode == 0
    for command in ([*emit, "--check"], ["check", *source[1:], "--fixtures", "mine"]):
        done = cli(*command)
        assert done.returncode == 0, done.text
    assert cli("check", "--fixtures", "mine", *WRONG).returncode == 1


def test_tokenizer_suites(cli, released, tmp_path):
    (tmp_path / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    (tmp_path / "other.json").write_text(json.dumps(TOKENIZER | {"pre_tokenizer": None}))
    emit = ["emit", "--tokenizer", "tokenizer.json", "--name", "tiny", "--out", "suite"]
    assert released.run(*emit, cwd=tmp_path).returncode == 0
    adapter = [sys.executable, released.folder / "conformance/tests/tokenizers_adapter.py"]
    for file, status in (("tokenizer.json", 0), ("other.json", 1)):
        done = cli("check", "--fixtures", "suite", "--", *adapter, file, "tiny")
        assert done.returncode == status, done.text
    done = cli(*emit, "--check")
    assert done.returncode == 0, done.text


@pytest.mark.parametrize(("port", "encoding"), [("python", "gpt2"), ("php", "cl100k_base")])
def test_token_files(cli, either_release, third_party, text, tmp_path, port, encoding):
    if encoding != "gpt2":
        third_party(encoding)
    pack = {
        "python": [*either_release.python, "-m", "tokenwindow_conformance", "pack"],
        "php": [find_php(), either_release.folder / "php_port/bin/tokenwindow-pack"],
    }[port]
    subprocess.run([*pack, text, "-o", "t.bin", "--encoding", encoding], cwd=tmp_path, check=True)
    ids = tokenwindow.Tokenizer(encoding).encode(tokenwindow.read_text(text))
    assert tokenwindow.TokenFile(tmp_path / "t.bin")[:].tolist() == ids
    read = "$file = new TokenFile('t.bin'); echo json_encode($file->slice(0, count($file)));"
    assert php(read, PHP_PORT, tmp_path) == ids

    before = [(tmp_path / name).read_bytes() for name in ("t.bin", "t.bin.json")]
    assert cli("pack", text, "-o", "t.bin", "--encoding", encoding).returncode == 0
    assert [(tmp_path / name).read_bytes() for name in ("t.bin", "t.bin.json")] == before


def test_loader_states(released, tmp_path):
    loader = "Loader(Windows(range(30), 1, 1), 4, True, rank=1, world_size=2)"
    in_php = (
        "$loader = new Loader(new Windows(range(0, 29), 1, 1), 4, true, rank: 1, worldSize: 2);"
    )
    save = f"""
import json
from tokenwindow import *
loader = {loader}
loader.set_epoch(3)
next(batches := iter(loader))
print(json.dumps([loader.state_dict(), [inputs.tolist() for inputs, _ in batches]]))
"""
    state, rest = json.loads(subprocess.check_output([*released.python, "-c", save]))
    step = "$loader->setEpoch(3); $loader->getIterator()->current();"
    saved = php(
        f"{in_php} {step} echo json_encode($loader->state());", released.folder / "php_port", None
    )
    assert (saved, len(rest)) == (state, 3)

    resumed = eval(loader, vars(tokenwindow))
    resumed.load_state_dict(state)
    assert [inputs.tolist() for inputs, _ in resumed] == rest
    restore = f"$loader->restore(json_decode('{json.dumps(state)}', true));"
    show = "echo json_encode(array_column([...$loader], 0));"
    assert php(f"{in_php} {restore} {show}", PHP_PORT, tmp_path) == rest


def test_known_failures_and_reports(cli, released, tmp_path):
    (tmp_path / "first.toml").write_text('format = 1\n[failures]\n"windows/*" = "16 bits"\n')
    check = ["check", "--fixtures", released.folder / "fixtures", "-k", "windows/ids/"]
    written = released.run(*check, "--write-known-failures", "second.toml", *WRONG, cwd=tmp_path)
    assert (written.returncode, "format = 2" in (tmp_path / "second.toml").read_text()) == (1, True)
    done = cli(*check, "--known-failures", "second.toml", *WRONG)
    assert done.returncode == 0, done.text
    # Against today's cases the list opens too, and new cases may fail beside the known ones.
    assert cli("check", "-k", "windows/", "--known-failures", "second.toml", *WRONG).returncode < 2

    check += ["--known-failures", "first.toml", "--json", "r.json", "--junit", "r.xml"]
    check += ["--markdown", "r.md", *WRONG]
    status = released.run(*check, cwd=tmp_path).returncode
    old = json.loads((tmp_path / "r.json").read_text())
    assert cli(*check).returncode == status  # it replaces the released one's files, unforced
    new = json.loads((tmp_path / "r.json").read_text())
    assert old["format"] == new["format"]
    [old], [new] = old["ports"], new["ports"]
    assert old.keys() <= new.keys()
    assert [old[key] for key in ("name", "verdict")] == [new[key] for key in ("name", "verdict")]
    statuses = [{case["id"]: case["status"] for case in port["cases"]} for port in (old, new)]
    assert statuses[0] == statuses[1]
