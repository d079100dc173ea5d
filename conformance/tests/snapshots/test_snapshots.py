"""Snapshots of a port's own answers, and `diff` of two ports."""

import shlex
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tokenwindow_conformance.cli import commands
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.fixtures.read import Suite

TEXT = "One, two, three,\nfour,\nthe Wren sails.\n"
IDS = [ord(character) for character in TEXT.replace(",", "")]


def mine(*how):
    return shlex.join(
        [sys.executable, "-S", str(Path(__file__).with_name("own_pipeline.py")), *how]
    )


def run(*arguments):
    done = CliRunner().invoke(commands, arguments, standalone_mode=False, catch_exceptions=False)
    return done.return_value, done.output


def record(*how, options=()):
    return run("emit", "--text", "a.txt", "--from", mine(*how), "--out", "snap", *options)


def contents():
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in Path("snap").rglob("*.*")}


@pytest.fixture(autouse=True)
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_bytes(("\ufeff" + TEXT.replace("\n", "\r\n")).encode())


def test_a_snapshot_holds_the_ports_own_answers():
    assert record()[0] == 0
    suite = Suite(Path("snap"))
    assert (suite.kind, suite.origin, suite.encoding) == ("snapshot", "mine", "letters")
    assert (suite.legend.name_of(87), suite.legend.name_of(1)) == ("W", None)
    cases = {case.id.removeprefix("texts/a/"): case for case in suite.cases()}
    assert cases["encode"].expected == {"result": {"tokens": IDS}}
    assert cases["decode"].expected == {"result": {"text": TEXT.replace(",", "")}}
    blocks = cases["l256-s256/n768"]
    assert blocks.args["tokens"][: len(IDS)] == IDS
    assert blocks.expected["result"]["targets"][2] == blocks.args["tokens"][512:]


def test_a_change_is_shown_and_recorded_only_when_accepted():
    record()
    before = contents()
    assert record() == (0, "13 answers of mine: encode, decode, windows\nsnap is unchanged\n")
    status, shown = record("lower")
    assert (status, contents()) == (1, before)
    assert "line 3: the Wren sails." in shown and ">>87 'W'" in shown and ">>119 'w'" in shown
    assert record("lower", options=["--check", "--accept"])[0] == 1
    assert contents() == before
    status, accepted = record("lower", options=["--accept"])
    assert status == 0 and accepted.startswith(shown.rpartition("snap was left")[0])
    assert record("lower", options=["--check"])[0] == 0


def test_a_pass_reads_unchanged_and_a_change_fails():
    record()
    status, shown = run("check", "--strict", "--fixtures", "snap", mine())
    assert (status, "unchanged" in shown, "conforms" in shown) == (0, True, False)
    for how in ("lower", "lose-last", "no-windows"):
        assert run("check", "--fixtures", "snap", mine(how))[0] == 1


def test_dropping_cases_needs_accepting_and_adding_them_does_not():
    record("no-windows")
    assert record()[0] == 0
    status, shown = record("no-decode")
    assert (status, "no longer recorded: 1 case" in shown) == (1, True)


def test_a_lost_last_window_is_seen_whatever_the_length_of_the_text():
    assert len(IDS) % 4
    record("no-encode", "no-decode")
    assert record("no-encode", "no-decode", "lose-last")[0] == 1
    assert Suite(Path("snap")).legend.name_of(262) == " the"


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        (["random"], "random"),
        (["seeded-once"], "earlier calls"),
        (["crash"], "out of cheese"),
        (["raise"], "no such column"),
        (["no-encode", "no-decode", "no-windows"], "nothing to record"),
    ],
)
def test_what_cannot_be_repeated_is_refused(how, cause):
    with pytest.raises(CannotRun, match=cause):
        record(*how)
    assert not Path("snap").exists()


def test_diff_shows_the_first_stage_and_what_else_differs():
    status, shown = run("diff", mine(), mine("lower", "lose-last"), "--text", "a.txt")
    assert status == 1
    assert shown.splitlines()[1:] == [
        "encode of a.txt, first at tokens[23]",
        "  line 3: the Wren sails.",
        "  mine (first)   101 'e'  32 ' '  >>87 'W'  114 'r'  101 'e'  110 'n'  32 ' '  ...",
        "  mine (second)  101 'e'  32 ' '  >>119 'w'  114 'r'  101 'e'  110 'n'  32 ' '  ...",
        "  tokens: 1 of 35 differ",
        "different: encode (1 of 1 answer), windows (2 of 11 answers)",
        "the same: decode (1)",
    ]


def test_diff_says_what_it_did_not_compare():
    status, shown = run("diff", mine(), mine("no-windows"), "--text", "a.txt")
    assert (status, "only mine (first) offers them: windows" in shown) == (0, True)


def test_an_error_on_one_side_is_a_difference():
    status, shown = run("diff", mine(), mine("raise"), "--text", "a.txt")
    assert (status, "the error crashed: no such column" in shown) == (1, True)


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        (["no-windows"], ["no-encode", "no-decode"], "nothing to compare"),
        (["raise"], ["raise"], "both ports failed"),
        ([], ["crash"], "out of cheese"),
    ],
)
def test_diff_without_answers_is_never_the_same(first, second, cause):
    with pytest.raises(CannotRun, match=cause):
        run("diff", mine(*first), mine(*second), "--text", "a.txt")


def test_the_bundled_ports_are_the_same():
    status, shown = run("diff", "python", "php", "--text", "a.txt")
    assert (status, "pipeline (3)" in shown) == (0, True)


def test_diff_shows_the_part_of_a_long_line_that_differs():
    Path("a.txt").write_text("first\n" + "tide, " * 50 + "the Wren " + "sails " * 50)
    shown = run("diff", mine(), mine("lower"), "--text", "a.txt")[1].splitlines()[2]
    assert shown.startswith("  line 2: ...") and "tide, the Wren sails" in shown


LOADER = """
class Loader:
    def __init__(self, tokens, batch_size, max_length):
        self.tokens, self.length, self.at = tokens, max_length, 0
        self.step = batch_size * max_length

    def next_batch(self):
        if self.at + self.step + 1 > len(self.tokens):
            self.at = 0
        starts = range(self.at, self.at + self.step, self.length)
        self.at += self.step
        rows = [self.tokens[start : start + self.length + 1] for start in starts]
        return [row[:-1] for row in rows], [row[1:] for row in rows]
"""


@pytest.mark.slow
def test_a_class_of_another_convention_is_recorded():
    Path("mine.py").write_text(LOADER)
    emit = ["emit", "--text", "a.txt", "--from", "mine.py:Loader", "--out", "snap"]
    assert run(*emit, "--convention", "llm.c")[0] == 0
    assert Suite(Path("snap")).convention == "llm.c"
    Path("mine.py").write_text(LOADER.replace("+ 1 >", "+ 1 >="))
    status, shown = run(*emit, "--convention", "llm.c")
    assert (status, "blocks of a.txt (65 tokens" in shown) == (1, True)


def test_an_empty_text_shows_nothing():
    Path("a.txt").write_text("")
    with pytest.raises(CannotRun, match="nothing to record"):
        record()
    with pytest.raises(CannotRun, match="nothing to compare"):
        run("diff", mine(), mine("lower"), "--text", "a.txt")
