"""The examples of docs/regressions.md, run in their order."""

import re
import runpy
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from tokenwindow_conformance.cli import commands


@pytest.mark.slow
def test_the_page_shows_real_output(root, tmp_path, monkeypatch):
    page = (root / "docs/regressions.md").read_text("utf-8")
    function, test = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copy(root / "docs/examples/ferry.txt", tmp_path)
    Path("blocks.py").write_text(function)
    Path("edited.py").write_text(function.replace(" + 1", ""))
    Path("test_mine.py").write_text(test)

    sessions = re.findall(r"^\$ tokenwindow (.*?)\n(.*?)(?=^\$|^```)", page, re.M | re.S)
    assert len(sessions) == 2
    for command, output in sessions:
        assert CliRunner().invoke(commands, command).output == output
    runpy.run_path("test_mine.py")["test_my_windows_are_unchanged"]()
