import json
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

import tokenwindow_reference
from tokenwindow_conformance.commands.check import check as command
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.fixtures.case import Case
from tokenwindow_conformance.fixtures.write import with_manifest, write_folder
from tokenwindow_conformance.ports.python_calls import answer


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Runs `tokenwindow check` in this process, which is quicker than `cli`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = command.main(list(map(str, arguments)), standalone_mode=False)
        except (CannotRun, click.ClickException) as error:
            print(error)
            status = 2
        text = "".join(capsys.readouterr())
        reruns = [line.split("rerun: ")[1] for line in text.splitlines() if "rerun: " in line]
        return SimpleNamespace(
            status=status, text=text, reruns=[shlex.split(r)[2:] for r in reruns]
        )

    return run


@pytest.fixture
def suite_of(tmp_path):
    """The options for a suite of these requests, by ID. The reference answers them."""

    def options(requests):
        cases = []
        for name, args in requests.items():
            op = name.partition("/")[0]
            cases.append(Case(name, "W1", "", op, args, answer(tokenwindow_reference, op, args)))
        lines = "".join(case.to_line() for case in cases).encode()
        write_folder(tmp_path / "suite", with_manifest({"cases/a.jsonl": lines}, "texts"), "texts")
        return ["--fixtures", tmp_path / "suite"]

    return options


@pytest.fixture
def few(suite_of):
    """Seven cases. The scripted adapter misbehaves on the second, windows/7."""
    sizes = {"max_length": 1, "stride": 1}
    return suite_of({f"windows/{n}": {"tokens": [n] * 3, **sizes} for n in (1, 7, 2, 3, 4, 5, 6)})


@pytest.fixture(scope="session")
def offering():
    script = Path(__file__).with_name("offering_adapter.py")
    return lambda **offer: ["--", sys.executable, script, json.dumps(offer)]
