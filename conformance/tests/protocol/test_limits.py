"""Input past a limit is refused before the work starts: under these caps, the work would die."""

import os
import subprocess
import sys

import pytest

from tokenwindow_conformance.fixtures.read import BUNDLED, Suite
from tokenwindow_conformance.ports.connection import Connection
from tokenwindow_conformance.ports.php import PHP_PORT, find_php
from tokenwindow_conformance.ports.port import BUNDLED_PORTS, Port

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves address space


def capped(command, megabytes):
    limits = f"ulimit -v {megabytes * 1024}; ulimit -t 20"
    return ["sh", "-c", f'{limits}; exec "$@"', "sh", *command]


@pytest.mark.parametrize("port", BUNDLED_PORTS)
def test_each_limit_of_the_golden_cases(port, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    files = (path.read_bytes() for path in BUNDLED.glob("cases/*.jsonl"))
    lines = [line for data in files for line in data.splitlines() if b'"error":"too_large"' in line]
    cases = list(map(Suite().placeholders.loads, lines))
    assert {case["op"] for case in cases} >= {"batches", "mask", "draw", "rows", "random_starts"}
    with Connection(capped(Port(port).command(), 700), timeout=60) as adapter:
        for case in cases:
            answer, _ = adapter.ask(case["op"], case["args"])
            assert answer == {"error": "too_large"}, case["id"]


@pytest.mark.parametrize("port", ["python", "php"])
def test_a_text_past_a_gibibyte(port):
    if port == "python":
        code = "import tokenwindow; tokenwindow.Tokenizer().encode('a' * (2**30 + 1))"
        command = [sys.executable, "-c", code]
    else:
        code = f"require '{PHP_PORT}/autoload.php';"
        code += "(new TokenWindow\\Tokenizer())->encode(str_repeat('a', 2**30 + 1));"
        command = [find_php(), "-d", "memory_limit=-1", "-r", code]
    done = subprocess.run(capped(command, 1800), capture_output=True, env=os.environ | ONE_THREAD)
    assert b"TooLarge" in done.stdout + done.stderr
