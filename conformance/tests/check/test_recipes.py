"""The recipes of docs/porting.md pass as they stand, and fail once a mistake is put in."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from tokenwindow_conformance.commands.setup import fixtures
from tokenwindow_conformance.ports.php import find_php

# `make test` may still be installing PHPUnit while its own tests run.
pytestmark = pytest.mark.slow


@pytest.fixture
def recipes(root):
    return root / "docs/examples/recipes"


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flat")
    fixtures.main([str(folder), "--profile", "windows", "--flat"], standalone_mode=False)
    return folder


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
    flat, recipes, tmp_path, unavailable, file, command, right, wrong
):
    if not shutil.which(command[0]):
        unavailable(f"{command[0]} is not on PATH")
    (tmp_path / "tokenwindow-fixtures").symlink_to(flat)
    source = (recipes / file).read_text()
    for text, passes in ((source, True), (source.replace(right, wrong), False)):
        (tmp_path / file).write_text(text)
        shutil.rmtree(tmp_path / "__pycache__", ignore_errors=True)
        done = subprocess.run([*command, file], cwd=tmp_path, capture_output=True)
        assert (done.returncode == 0) == passes, done.stdout[-2000:]


def test_the_php_adapter(check, recipes):
    done = check("--", find_php(), recipes / "adapter.php")
    assert (done.status, "mine is right on valid input" in done.text) == (0, True)
    assert "invalid input: all " in done.text


def test_the_go_adapter(check, recipes, tmp_path, unavailable):
    if not shutil.which("go"):
        unavailable("go is not on PATH")
    build = ["go", "build", "-o", tmp_path / "adapter", recipes / "adapter.go"]
    subprocess.run(build, env={"GOCACHE": str(tmp_path / "cache")} | os.environ, check=True)
    done = check("--profile", "windows", "--strict", "--", "./adapter")
    assert (done.status, "go: conforms to the windows profile" in done.text) == (0, True)


def test_the_ci_job_is_green_only_with_its_vocabularies(
    cli, recipes, tmp_path, third_party, offline
):
    third_party("cl100k_base")
    shutil.copy(recipes / "adapter.py", tmp_path)
    step = shlex.split((recipes / "ci.yml").read_text().partition("run: >-")[2])[1:]
    step = [sys.executable if word == "python" else word for word in step]
    step[1:1] = ["-k", "*/empty"]
    done = cli(*step)
    assert (done.returncode, "mine: conforms" in done.text) == (0, True)
    assert cli(*step, **offline).returncode == 1
    assert 'failures="0"' not in (tmp_path / "report.xml").read_text()
