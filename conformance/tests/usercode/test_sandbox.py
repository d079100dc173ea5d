"""Checked code cannot change the user's project, and still gets a true verdict."""
# ruff: noqa: E501 (the code under test is in strings, which are not wrapped)

import json
import os
import signal
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from textwrap import dedent

import pytest

from tokenwindow_conformance.ports.port import Port
from tokenwindow_conformance.usercode.python.live import port_of

REAL = json.dumps(list(range(500, 600)))
PAIRS = """
import json, os, tempfile
from pathlib import Path
def pairs(ids, n): return [(ids[i : i + n], ids[i + 1 : i + n + 1]) for i in range(len(ids) - n)]
"""
PYTHON = """
CACHE = {}
def f(tokens, max_length):
    cache = Path(CACHE.format(max_length) if isinstance(CACHE, str) else CACHE)
    if not cache.exists():
        cache.parent.mkdir(exist_ok=True)
        cache.write_text(json.dumps(tokens))
    return pairs(json.loads(cache.read_text()), max_length)
"""
PHP = """<?php
function f(array $tokens, int $maxLength) {
    if (!is_file($cache = __DIR__ . '/tokens.json')) file_put_contents($cache, json_encode($tokens));
    $ids = json_decode(file_get_contents($cache));
    for ($i = 0; $i + $maxLength < count($ids); $i++) yield [array_slice($ids, $i, $maxLength), array_slice($ids, $i + 1, $maxLength)];
}"""
JAVASCRIPT = """
function* f(tokens, maxLength) {
  if (!fs.existsSync(cache)) fs.writeFileSync(cache, JSON.stringify(tokens));
  const ids = JSON.parse(fs.readFileSync(cache));
  for (let i = 0; i + maxLength < ids.length; i++) yield [ids.slice(i, i + maxLength), ids.slice(i + 1, i + maxLength + 1)];
}"""
CACHING = {
    "beside.py": PAIRS + PYTHON.format('Path(__file__).parent / "tokens.json"'),
    "relative.py": PAIRS + PYTHON.format('"tokens.json"'),
    "linked.py": PAIRS + PYTHON.format('"link.json"'),
    "absolute.py": PAIRS + PYTHON.format('"PROJECT/tokens.json"'),
    "by_length.py": PAIRS + PYTHON.format('os.path.join(".cache", "ids-{}.json")'),
    "temporary.py": PAIRS + PYTHON.format('Path(tempfile.gettempdir(), "ids.json")'),
    "a.php": PHP,
    "a.mjs": 'import fs from "node:fs"; const cache = new URL("tokens.json", import.meta.url);' + JAVASCRIPT,
    "a.js": 'const fs = require("fs"), cache = __dirname + "/tokens.json";' + JAVASCRIPT,
}  # fmt: skip


@pytest.fixture
def project(tmp_path, monkeypatch):
    (folder := tmp_path / "project" / ".cache").mkdir(parents=True)
    monkeypatch.chdir(folder.parent)
    for name in ("tokens.json", ".cache/ids-2.json"):
        Path(name).write_text(REAL)
    Path("link.json").symlink_to(folder.parent / "tokens.json")
    return folder.parent


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_right_and_harmless(port, project):
    before = contents(project)
    with port.connect(30) as connection:
        for first in (10, 20):
            args = {"tokens": [first, 11, 12], "max_length": 2, "stride": 1}
            rows = {"inputs": [[first, 11]], "targets": [[11, 12]]}
            assert connection.ask("windows", args) == ({"result": rows}, "")
    assert contents(project) == before


@pytest.mark.parametrize("file", CACHING)
def test_a_cache_is_neither_overwritten_nor_believed(project, file):
    Path(file).write_text(CACHING[file].replace("PROJECT", str(project)))
    assert_right_and_harmless(Port.parse(f"{file}:f"), project)


@pytest.mark.parametrize("is_imported", [False, True])
def test_the_same_holds_for_a_live_object(project, monkeypatch, is_imported):
    Path("caching.py").write_text(CACHING["beside.py"])
    monkeypatch.syspath_prepend(project)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    module = import_module("caching")
    try:
        thing = (lambda tokens, seq_len: module.f(tokens, seq_len)) if is_imported else module.f
        with port_of(thing) as port:
            assert_right_and_harmless(port, project)
    finally:
        del sys.modules["caching"]


def test_files_that_are_only_read_are_there_beside_a_cache(serve):
    Path("data").mkdir()
    for name, content in {"data/skip.txt": "0", "optional.txt": "", "tokens.json": REAL}.items():
        Path(name).write_text(content)
    code = """def g(tokens, max_length):
        skip = int((Path(__file__).parent / "data" / "skip.txt").read_text())
        return f(tokens[skip:], max_length + (not os.path.exists("optional.txt")))
    """
    assert serve("a.py:g", CACHING["beside.py"] + code).ask()["inputs"] == [[10, 11], [11, 12]]


def test_little_of_a_large_data_folder_is_copied(serve, tmp_path):
    Path("data").mkdir()
    for number in range(400):
        with Path(f"data/{number}.bin").open("wb") as file:
            file.truncate(10**9 if number % 2 else 10)
    served = serve("a.py:f", PAIRS + 'def f(tokens, T, out="data"): return pairs(tokens, T)')
    copied = list(tmp_path.glob("*/copy/**/*.bin"))
    assert served.service and 0 < len(copied) <= 200
    assert max(file.stat().st_size for file in copied) == 10


def kernel_confines():
    test = "from tokenwindow_conformance.usercode.sandbox.confinement import _ask_the_kernel as a"
    return not subprocess.run([sys.executable, "-c", f"{test}; exit(not a([]))"]).returncode


@pytest.mark.parametrize("by_child", [False, True])
def test_a_path_that_is_worked_out_is_refused(project, by_child):
    if by_child and not kernel_confines():
        pytest.skip("this kernel has no Landlock")
    write = "os.system(f'echo > {path}; rm {path}')" if by_child else "open(path, 'w')"
    code = f"""
        def f(tokens, max_length):
            path = bytes.fromhex("{os.fsencode(project / "tokens.json").hex()}").decode()
            try: {write}
            except PermissionError: pass
            return pairs(tokens, max_length)
    """
    Path("a.py").write_text(PAIRS + dedent(code))
    assert_right_and_harmless(Port.parse("a.py:f"), project)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def is_running(pid):
    state = subprocess.run(["ps", "-o", "state=", "-p", pid], capture_output=True).stdout.strip()
    return state not in (b"", b"Z")


@pytest.mark.skipif(os.name == "nt", reason="it needs fork")
def test_a_killed_check_leaves_no_process_and_no_folder(project, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    code = "def f(tokens, T): Path(f'{os.getpid()}.pid').touch(); __import__('time').sleep(600)"
    Path("a.py").write_text(PAIRS + code)
    command = [sys.executable, "-m", "tokenwindow_conformance", "check", "a.py:f"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(temporary)}) as runner:
        pid = wait_for(lambda: next(temporary.rglob("*.pid"), None)).stem
        runner.send_signal(signal.SIGKILL)
    wait_for(lambda: not is_running(pid) and not any(temporary.iterdir()))
