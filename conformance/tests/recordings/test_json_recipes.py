"""The recipes of docs/recordings.md write batches that `audit` can judge."""

import re
import shutil
import subprocess

import pytest

from tokenwindow_conformance import audit_pipeline
from tokenwindow_conformance.ports.php import find_php


@pytest.mark.parametrize(("language", "file"), [("php", "php"), ("js", "mjs")])
def test_a_recipe(root, tmp_path, unavailable, language, file):
    program = find_php() if language == "php" else "node"
    recipe = root / f"docs/examples/recipes/batches.{file}"
    page = (root / "docs/recordings.md").read_text(encoding="utf-8")
    [shown] = re.findall(f"```{language}\n(.*?)```", page, re.S)
    assert shown.count("\n") == 5 and recipe.read_text().endswith(shown)
    if not shutil.which(program):
        unavailable(f"{program} is not on PATH")
    subprocess.run([program, recipe], cwd=tmp_path, check=True)
    lines = tmp_path / "batches.jsonl"
    report = audit_pipeline(lines, tokenizer="gpt2")
    assert report.ok and report.statistics()["scored"] == report.statistics()["tokens"] > 0
    assert [fault.kind for fault in audit_pipeline(lines, model_shifts=True).faults] == ["shift"]
