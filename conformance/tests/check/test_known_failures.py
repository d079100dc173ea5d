"""Lists of known failures: written by hand, or from a run."""

import pytest

FEW = ["-k", "windows/ids/"]
SOME = ["-k", "windows/", "-k", "read/bom"]


def listing(*entries):
    return "format = 2\nknown = [" + ", ".join(f"{{ reason = 'r', {e} }}" for e in entries) + "]"


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        ('format = 1\n[failures]\n"windows/ids/equal" = "floats"', 0, "partial"),
        ('\ufeffformat = 1\r\n\r\nx = 1\r\n[failures]\r\n"windows/ids/eq*" = "a"', 0, "partial"),
        ('format = 1\n[failures]\n"windows/ids/*" = "too wide"', 1, "is stale"),
        ('format = 1\n[failures]\n"windows/ids/equal" = "a"\n"gone" = "b"', 1, "matches no case"),
        ('format = 1\n[failures]\n"windows/ids/equal" = " "', 2, "reason"),
        ('format = 2\n[failures]\n"windows/ids/equal" = "a"', 2, "format = 1"),
        ("format = 3", 2, "format = 2"),
        ("windows/ids/equal", 2, "not valid TOML"),
        (listing("cases = 'windows/ids/*', some = true"), 0, "6 passed, 1 known failure"),
        (listing("cases = 'windows/ids/*', answers = '00000000'"), 1, "6 passed, 1 failed"),
        (listing("cases = ['windows/ids/*'], skip = true"), 1, "no case passed"),
        (listing("cases = 'windows/ids/*', some = 'yes'"), 2, "true or false"),
    ],
)
def test_a_list_written_by_hand(cli, scripted, tmp_path, content, status, words):
    (tmp_path / "known.toml").write_bytes(content.encode())
    done = cli("check", *FEW, "--known-failures", "known.toml", *scripted("floats"))
    assert (done.returncode, words in done.text) == (status, True)


def test_a_baseline_is_short_and_any_new_wrong_answer_breaks_it(cli, planted, tmp_path):
    def status(fault):
        return cli("check", *SOME, "--known-failures", "k.toml", *planted(fault)).returncode

    write = ["check", *SOME, "--write-known-failures", "k.toml", *planted("last-window-lost")]
    assert cli(*write).returncode == 1
    known = tmp_path / "k.toml"
    assert known.read_text().count("\n") == 5
    assert status("last-window-lost") == 0
    assert status("bom-kept") == 1
    assert status("count-rounded-down") == 1

    known.write_text(known.read_text().replace('reason = "', 'reason = "Ours: '))
    cli(*write)
    assert "Ours: " in known.read_text()


def test_a_case_that_hangs_is_skipped_from_then_on(cli, scripted, tmp_path):
    cli("check", *FEW, "--timeout", 3, "--write-known-failures", "k.toml", *scripted("hang"))
    done = cli("check", *FEW, "--known-failures", "k.toml", *scripted("well"))
    assert (done.returncode, "1 case: skipped: it takes too long" in done.text) == (0, True)


def test_a_users_own_list_is_not_overwritten(cli, scripted, tmp_path):
    (tmp_path / "k.toml").write_text("format = 1\n[failures]\n")
    assert (
        cli("check", *FEW, "--write-known-failures", "k.toml", *scripted("floats")).returncode == 2
    )
    assert (tmp_path / "k.toml").read_text() == "format = 1\n[failures]\n"


def test_fuzzing_excuses_the_known_cause_and_no_other(cli, scripted, tmp_path):
    port = scripted("loses-last-window")
    cli("check", "-k", "windows/", "--write-known-failures", "k.toml", *port)
    known = ["--seconds", 1, "--known-failures", "k.toml"]
    assert cli("fuzz", *known, *port).returncode == 0
    assert cli("fuzz", *known, *scripted("unshifted")).returncode == 1
