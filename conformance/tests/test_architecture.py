"""Each part of the runner imports only what docs/architecture.md allows it."""

import ast
import re
from pathlib import Path

import tokenwindow_conformance

PACKAGE = Path(tokenwindow_conformance.__file__).parent
ANYONE_MAY_USE = {"differences", "errors", "legend", "outputs", "terminal"}


def imported_parts(file):
    folder = file.parent.relative_to(PACKAGE).parts
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level > len(folder):
            yield from [node.module.split(".")[0]] if node.module else (n.name for n in node.names)


def test_a_folder_imports_only_those_above_it_in_the_table(root):
    page = (root / "docs/architecture.md").read_text(encoding="utf-8").partition("## The runner")[2]
    listed = re.findall(r"^\| `(\w+)/` \|", page, re.M)
    assert set(listed) == {file.parent.name for file in PACKAGE.glob("*/__init__.py")}
    for place, folder in enumerate(listed):
        files = (PACKAGE / folder).rglob("*.py")
        imported = {part for file in files for part in imported_parts(file)}
        assert imported <= ANYONE_MAY_USE.union(listed[:place]), folder
