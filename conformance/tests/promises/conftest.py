import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

RELEASE, FIRST_RELEASE = "f5ed85a", "3ec7b37"


@dataclass
class Release:
    """A released commit's files, and ways to run them."""

    folder: Path

    @property
    def python(self):
        path = f"PYTHONPATH={self.folder / 'python'}:{self.folder / 'conformance'}"
        return ["env", path, sys.executable]

    def run(self, *arguments, cwd):
        command = [*self.python, "-m", "tokenwindow_conformance", *map(str, arguments)]
        return subprocess.run(command, cwd=cwd, capture_output=True)

    def pages(self):
        paths = [self.folder / "README.md", *sorted(self.folder.glob("docs/*.md"))]
        return {path.stem: path.read_text("utf-8") for path in paths}

    def blocks(self, page):
        return re.findall(r"^```(\w+)\n(.*?)^```", self.pages()[page], re.M | re.S)


@pytest.fixture(scope="session")
def checked_out(root, tmp_path_factory, unavailable):
    def check_out(commit):
        folder = tmp_path_factory.mktemp(commit)
        # Not `git archive`, which obeys that commit's export-ignore.
        for step in (["clone", "--shared", "--no-checkout", root, "."], ["checkout", commit]):
            if subprocess.run(["git", *step], cwd=folder, capture_output=True).returncode:
                unavailable(f"this clone's history has no commit {commit}")
        return Release(folder)

    return check_out


@pytest.fixture(scope="session")
def released(checked_out):
    return checked_out(RELEASE)


@pytest.fixture(scope="session")
def first_released(checked_out):
    return checked_out(FIRST_RELEASE)


@pytest.fixture(params=["released", "first_released"])
def either_release(request):
    return request.getfixturevalue(request.param)
