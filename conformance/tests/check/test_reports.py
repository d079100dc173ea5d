"""What a port's CI gets: the report files."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.outputs import Output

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


def test_every_report_has_the_filter_and_both_counts(cli, scripted, tmp_path):
    done = cli("check", "-k", "windows/grid/n2", *FILES, *scripted("well"))
    for report in (done.text, *((tmp_path / name).read_text() for name in FILES[1::2])):
        assert "filtered: only the cases whose ID holds 'windows/grid/n2'" in report
    [port] = json.loads((tmp_path / "r.json").read_text())["ports"]
    assert (port["valid_input"]["answered"], port["refusals"]["answered"]) == (6, 12)
    assert all(
        float(t.get("time")) >= 0 for t in ElementTree.parse(tmp_path / "r.xml").iter("testcase")
    )


@pytest.mark.parametrize("mistake", [["-k", "encdoe/"], ["--timeout", "0"], ["--fixtures", "none"]])
def test_an_earlier_pass_does_not_outlive_a_run_that_ends_early(cli, scripted, tmp_path, mistake):
    assert cli("check", *FEW, *FILES, *scripted("well")).returncode == 0
    assert cli("check", *mistake, *FEW, *FILES, *scripted("well")).returncode == 2
    assert json.loads((tmp_path / "r.json").read_text())["exit_status"] == 2
    assert ElementTree.parse(tmp_path / "r.xml").getroot()[0].get("errors") == "1"
    assert "could not run" in (tmp_path / "r.md").read_text()


@pytest.mark.parametrize("option", FILES[::2])
def test_a_file_that_is_not_ours_is_replaced_only_by_force(cli, scripted, tmp_path, option):
    mine = tmp_path / "mine"
    mine.write_text("precious")
    mine.chmod(0o600)
    (tmp_path / "link").symlink_to(mine)
    assert cli("check", *FEW, option, "link", *scripted("well")).returncode == 2
    assert mine.read_text() == "precious"
    assert cli("check", *FEW, option, "link", "--force", *scripted("well")).returncode == 0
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


def test_a_closed_pipe_changes_neither_the_report_nor_the_status(scripted, tmp_path):
    command = [sys.executable, "-m", "tokenwindow_conformance", "check", *FEW, "--json", "r.json"]
    process = subprocess.Popen([*command, *scripted("well")], cwd=tmp_path, stdout=subprocess.PIPE)
    process.stdout.close()
    assert process.wait(120) == json.loads((tmp_path / "r.json").read_text())["exit_status"] == 0
