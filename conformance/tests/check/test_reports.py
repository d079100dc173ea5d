"""What a port's CI gets: the report files."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.outputs import Output

FILES = ["--json", "r.json", "--junit", "r.xml", "--markdown", "r.md"]


def test_an_adapters_text_stays_text(check, few, scripted, tmp_path):
    done = check(*few, *FILES, *scripted("hostile"))
    assert done.status == 1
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
def test_junit_is_red_when_no_case_is(check, few, scripted, tmp_path, how):
    check(*few, *FILES, *scripted(how))
    assert ElementTree.parse(tmp_path / "r.xml").getroot()[0].get("errors") == "1"


def test_every_report_has_the_suite_and_the_filter(check, scripted, tmp_path):
    done = check("-k", "windows/exact-fit", *FILES, *scripted("well"))
    suite = Suite()
    for report in (done.text, *((tmp_path / name).read_text() for name in FILES[1::2])):
        assert "filtered: only the cases whose ID matches 'windows/exact-fit'" in report
        assert suite.digest[:12] in report
    named = json.loads((suite.folder / "manifest.json").read_text())["suite"]
    assert json.loads((tmp_path / "r.json").read_text())["suite"] == named
    properties = ElementTree.parse(tmp_path / "r.xml").iter("property")
    assert [each.get("value") for each in properties] == [str(suite.version), suite.digest]


@pytest.mark.parametrize("mistake", [["-k", "encdoe/"], ["--timeout", "0"], ["--fixtures", "none"]])
def test_an_earlier_pass_does_not_outlive_a_run_that_ends_early(
    check, few, scripted, tmp_path, mistake
):
    assert check(*few, *FILES, *scripted("well")).status == 0
    assert check(*few, *mistake, *FILES, *scripted("well")).status == 2
    assert json.loads((tmp_path / "r.json").read_text())["exit_status"] == 2
    assert ElementTree.parse(tmp_path / "r.xml").getroot()[0].get("errors") == "1"
    assert "could not run" in (tmp_path / "r.md").read_text()


@pytest.mark.parametrize("option", FILES[::2])
def test_a_file_that_is_not_ours_is_replaced_only_by_force(check, few, scripted, tmp_path, option):
    mine = tmp_path / "mine"
    mine.write_text("precious")
    mine.chmod(0o600)
    (tmp_path / "link").symlink_to(mine)
    assert check(*few, option, "link", *scripted("well")).status == 2
    assert mine.read_text() == "precious"
    assert check(*few, option, "link", "--force", *scripted("well")).status == 0
    assert ("scripted" in mine.read_text(), mine.stat().st_mode & 0o777) == (True, 0o600)


@pytest.mark.parametrize("step", ["os.fsync", "shutil.copymode", "pathlib.Path.replace"])
def test_a_failed_write_leaves_the_old_report(monkeypatch, tmp_path, step):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    (tmp_path / "report").write_text("ours")
    monkeypatch.setattr(step, full_disk)
    with pytest.raises(CannotRun, match="No space"):
        Output(tmp_path / "report", "ours").write("new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["ours"]


def test_a_closed_pipe_changes_neither_the_report_nor_the_status(scripted, few, tmp_path):
    command = [sys.executable, "-m", "tokenwindow_conformance", "check", *few, "--json", "r.json"]
    process = subprocess.Popen([*command, *scripted("well")], cwd=tmp_path, stdout=subprocess.PIPE)
    process.stdout.close()
    assert process.wait(120) == json.loads((tmp_path / "r.json").read_text())["exit_status"] == 0
