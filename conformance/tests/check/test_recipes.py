"""The recipes of docs/recipes.md pass as they stand, and fail once a mistake is put in."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tokenwindow_conformance.ports.php import find_php


@pytest.fixture
def recipes(root):
    return root / "docs/examples/recipes"


@pytest.mark.parametrize(
    ("file", "command", "right", "wrong"),
    [
        (
            "test_windows.py",
            [sys.executable, "-m", "pytest", "-x"],
            "0, len(tokens)",
            "1, len(tokens)",
        ),
        ("WindowsTest.php", ["phpunit", "--do-not-cache-result"], "$start < ", "$start <= "),
        ("windows.test.mjs", ["node", "--test"], "start < ", "start <= "),
    ],
    ids=["pytest", "phpunit", "node"],
)
def test_tests_that_read_the_fixtures(
    cli, recipes, tmp_path, unavailable, file, command, right, wrong
):
    if not shutil.which(command[0]):
        unavailable(f"{command[0]} is not on PATH")
    assert cli("fixtures", "tokenwindow-fixtures").returncode == 0
    source = (recipes / file).read_text()
    for text, passes in ((source, True), (source.replace(right, wrong), False)):
        (tmp_path / file).write_text(text)
        shutil.rmtree(tmp_path / "__pycache__", ignore_errors=True)
        done = subprocess.run([*command, file], cwd=tmp_path, capture_output=True)
        assert (done.returncode == 0) == passes, done.stdout[-2000:]


def test_the_php_adapter(cli, recipes):
    done = cli(
        "check",
        "--level",
        "values",
        "-k",
        "encode/mixed",
        "--",
        find_php(),
        recipes / "adapter.php",
    )
    assert (done.returncode, "mine: right on valid input" in done.text) == (0, True)


def test_the_ci_job_and_the_python_adapter(cli, recipes, tmp_path):
    shutil.copy(recipes / "adapter.py", tmp_path)
    [line] = re.findall(r"run: tokenwindow (.*)", (recipes / "ci.yml").read_text())
    done = cli(*(sys.executable if word == "python" else word for word in shlex.split(line)))
    assert (done.returncode, "mine: right on valid input" in done.text) == (0, True)
    assert "no special-token mode allow" in done.text
    assert 'failures="0"' in (tmp_path / "report.xml").read_text()
