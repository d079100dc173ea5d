"""The docs' examples, run as they stand."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tokenwindow_conformance.ports.php import PHP_PORT, find_php
from tokenwindow_conformance.protocol.messages import same

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def programs():
    """Each Python or PHP block that a text block follows, which is what it must print."""
    for page in PAGES:
        found = blocks(page)
        for at, (language, code) in enumerate(found):
            after = [block for block in found[at:] if block[0] not in ("python", "php")]
            if language in ("python", "php") and after and after[0][0] == "text":
                output = after[0][1]
                yield pytest.param(language, code, output, id=f"{page.stem}-{at}-{language}")


@pytest.mark.parametrize(
    "example",
    [
        pytest.param(line, id=line.split()[0])
        for kind, text in blocks(ROOT / "docs/spec.md")
        if kind == "example"
        for line in text.splitlines()
    ],
)
def test_spec_example(ask, example):
    op, args, expected = re.fullmatch(r"(\w+) (.*) => (.*)", example).groups()
    wanted = json.loads(expected) if expected.startswith("{") else expected
    assert same(ask(op, **json.loads(args)), wanted)


@pytest.mark.parametrize(("language", "code", "output"), list(programs()))
def test_program_prints_what_the_page_says(tmp_path, language, code, output):
    examples = shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    (tmp_path / "php_port").symlink_to(PHP_PORT)
    if language == "python":
        command = [sys.executable, "-X", "utf8", "-c", code]
    else:
        (examples / "example.php").write_text(code, encoding="utf-8")
        command = [find_php(), "example.php"]
    printed = subprocess.check_output(command, cwd=examples, encoding="utf-8")
    assert printed.replace(", ", ",") == output.replace(", ", ",")  # PHP prints lists unspaced


def test_the_tutorial_shows_real_output(cli):
    [shown] = [text for kind, text in blocks(ROOT / "docs/tutorial.md") if kind == "console"]
    command, output = shown.split("\n", 1)
    assert cli(*command.split()[2:]).text == output


@pytest.mark.slow
def test_the_readmes_commands_do_what_it_says(cli, tmp_path):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    lines = "".join(text for kind, text in blocks(ROOT / "README.md") if kind == "sh").splitlines()
    wrong, *others = (cli(*line.split()[1:]) for line in lines if line.startswith("tokenwindow "))
    assert (wrong.returncode, "one-window-too-many" in wrong.text) == (1, True)
    assert {done.returncode for done in others} == {0}


def test_the_node_adapter_is_short_and_passes(cli, unavailable):
    adapter = ROOT / "docs/examples/adapter.mjs"
    source = adapter.read_text()
    assert source.count("\n") < 60
    assert ("js", source) in blocks(ROOT / "docs/porting.md")
    if not shutil.which("node"):
        unavailable("node is not on PATH")
    done = cli("check", "--", "node", adapter)
    assert (done.returncode, "node: meets the windows profile" in done.text) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
