"""The examples in the released docs do with today's product what they did then."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tokenwindow_conformance.ports.php import PHP_PORT, find_php
from tokenwindow_conformance.protocol.messages import same

# The exit status that each page's commands had, in order. None is for a command that needs the
# reader's own files, or that installs something.
STATUSES = {
    "README": [None, 1, 0, 0, 0, 0, None, None],
    "checking": [1, 0, 0, 0, 1, 0, 0],
    "peers": [None, None],
    "porting": [0],
    "recipes": [0, 0, 0],
    "regressions": [0, 0, 0, 1, 0, 1, 0, 0, 0, 1],
    "strength": [1],
    "token-files": [0, 0],
    "tokenizer-suites": [None, None, None],
    "tutorial": [0, 0, 0, 0, 0, 0, 0],
    "your-code": [1, None, None, None],
}
# These two reports were changed on purpose, as the changelog says. Their other lines must stay.
CHANGED_LINES = {
    "tokenwindow check docs/examples/my_dataset.py:MyDataset": (
        "docs/examples/my_dataset.py:MyDataset is wrong on valid input: 102 of 279",
        "FAIL windows/grid/n2-l1-s1",
        "  windows: 2 tokens",
        "  window 1  expected",
        "            got",
    ),
    "tokenwindow emit --text ferry.txt --from blocks.py:blocks --out snapshot": ("wrote 4 files",),
}
# Whole runs are for `tox -e conformance`.
SHORTENED = {
    "tokenwindow check": "tokenwindow check -k texts/the-verdict/",
    "tokenwindow fuzz --seed 1 --seconds 10": "tokenwindow fuzz --seed 1 --seconds 1",
}


@pytest.fixture
def run(released, tmp_path):
    """Runs a command among the released examples, whether it names them from above or beside."""
    for folder in (tmp_path, tmp_path / "docs/examples"):
        shutil.copytree(released.folder / "docs/examples", folder, dirs_exist_ok=True)
    (tmp_path / "php_port").symlink_to(PHP_PORT)
    programs = {"python": [sys.executable], "php": [find_php()]}
    environment = os.environ | {"COLUMNS": "100", "PYTHONUTF8": "1"}

    def run(*words):
        if words[0] == "tokenwindow":
            words = ["python", "-m", "tokenwindow_conformance", *words[1:]]
        command = [
            part
            for before, word in zip(["--", *words], words, strict=False)
            for part in (programs.get(word, [word]) if before == "--" else [word])
        ]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.run(command, cwd=tmp_path, env=environment, **output)

    return run


def commands(blocks):
    """Each command line, with what the page shows it to print."""
    for kind, text in blocks:
        if kind == "sh":
            yield from ((line.partition("#")[0].strip(), "") for line in text.splitlines())
        elif kind == "console":
            yield from re.findall(r"^\$ (.*?)\n(.*?)(?=^\$|\Z)", text, re.M | re.S)


def test_programs_print_the_same(released, run, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    autoload, count = f"auto_prepend_file={PHP_PORT / 'autoload.php'}", 0
    for page in released.pages():
        blocks = released.blocks(page)
        for at, (language, code) in enumerate(blocks):
            after = [block for block in blocks[at:] if block[0] not in ("python", "php")]
            if language not in ("python", "php") or not after or after[0][0] != "text":
                continue
            if language == "python":
                exec(code, {})
                printed = capsys.readouterr().out
            else:
                (tmp_path / "example.php").write_text("<?php " + code, encoding="utf-8")
                printed = run("php", "-d", autoload, "example.php").stdout
            assert printed.replace(", ", ",") == after[0][1].replace(", ", ","), (page, code)
            count += 1
    assert count == 38


def test_the_specs_examples_get_the_same_answers(released, ask):
    examples = "".join(text for kind, text in released.blocks("spec") if kind == "example")
    assert examples.count("\n") > 30
    for example in examples.splitlines():
        op, args, expected = re.fullmatch(r"(\w+) (.*) => (.*)", example).groups()
        wanted = json.loads(expected) if expected.startswith("{") else expected
        assert same(ask(op, **json.loads(args)), wanted), example


def test_every_page_of_commands_is_listed(released):
    assert {page for page in released.pages() if [*commands(released.blocks(page))]} == {*STATUSES}


@pytest.mark.parametrize("page", STATUSES)
def test_commands_end_and_print_as_they_did(released, run, third_party, tmp_path, page):
    third_party("the-verdict")
    blocks = released.blocks(page)
    if page == "regressions":
        function, test = (code for kind, code in blocks if kind == "python")
        (tmp_path / "blocks.py").write_text(function)
        (tmp_path / "edited.py").write_text(function.replace(" + 1", ""))
    for (line, shown), status in zip(commands(blocks), STATUSES[page], strict=True):
        if status is None:
            continue
        start, dashes, adapter = line.partition(" -- ")
        if line in SHORTENED or start.startswith("tokenwindow fuzz"):
            line = SHORTENED[start] + dashes + adapter
        done = run(*shlex.split(line))
        assert done.returncode == status, (line, done.stdout)
        if changed := CHANGED_LINES.get(line):
            kept = [each for each in shown.splitlines() if not each.startswith(changed)]
            assert set(kept) <= set(done.stdout.splitlines()), line
        else:
            assert done.stdout.startswith(shown), line
    if page == "regressions":
        assert run("python", "-c", f"{test}\ntest_my_windows_are_unchanged()").returncode == 0


@pytest.mark.parametrize(
    "command",
    [
        ["python", "-m", "pytest", "recipes/test_windows.py"],
        ["phpunit", "--do-not-cache-result", "recipes/WindowsTest.php"],
        ["node", "--test", "recipes/windows.test.mjs"],
    ],
    ids=["pytest", "phpunit", "node"],
)
def test_recipes_read_todays_fixtures(run, unavailable, command):
    if command[0] != "python" and not shutil.which(command[0]):
        unavailable(f"{command[0]} is not on PATH")
    assert run("tokenwindow", "fixtures", "tokenwindow-fixtures").returncode == 0
    done = run(*command)
    assert done.returncode == 0, done.stdout[-2000:]
