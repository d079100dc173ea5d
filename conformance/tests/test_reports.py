"""What a port's CI gets: report files, and known failures."""

import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

FEW = ["-k", "windows/ids/"]
FILES = ["--json", "r.json", "--junit", "r.xml", "--markdown", "r.md"]


def test_an_adapters_text_stays_text(cli, scripted, tmp_path):
    done = cli("check", *FEW, *FILES, *scripted("hostile"))
    assert done.returncode == 1
    assert not set("\x1b\x00\u202e") & set(done.text)
    assert "[red]" in done.text

    [port] = json.loads((tmp_path / "r.json").read_text())["ports"]
    assert (port["counts"]["passed"], port["counts"]["failed"]) == (6, 1)
    [suite] = ElementTree.parse(tmp_path / "r.xml").getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("7", "1")
    html = MarkdownIt().enable("table").render((tmp_path / "r.md").read_text())
    assert html.count("<th>") == 2
    assert "<script" not in html and "<a " not in html


@pytest.mark.parametrize("how", ["bad-exit", "no-ops"])
def test_junit_is_red_when_no_case_is(cli, scripted, tmp_path, how):
    cli("check", *FEW, *FILES, *scripted(how))
    assert ElementTree.parse(tmp_path / "r.xml").getroot()[0].get("errors") == "1"


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        ('format = 1\n[failures]\n"windows/ids/equal" = "floats"', 0, "partial"),
        ('\ufeffformat = 1\r\n\r\nx = 1\r\n[failures]\r\n"windows/ids/eq*" = "a"', 0, "partial"),
        ('format = 1\n[failures]\n"windows/ids/*" = "too wide"', 1, "is stale"),
        ('format = 1\n[failures]\n"windows/ids/equal" = "a"\n"gone" = "b"', 1, "matches no case"),
        ('format = 1\n[failures]\n"windows/ids/equal" = " "', 2, "reason"),
        ('format = 2\n[failures]\n"windows/ids/equal" = "a"', 2, "format = 1"),
        ("windows/ids/equal", 2, "not valid TOML"),
    ],
)
def test_known_failures(cli, scripted, tmp_path, content, status, words):
    (tmp_path / "known.toml").write_bytes(content.encode())
    done = cli("check", *FEW, "--known-failures", "known.toml", *scripted("floats"))
    assert (done.returncode, words in done.text) == (status, True)
