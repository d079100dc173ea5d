"""Lists of known failures: written by hand, or from a run."""

import pytest


def listing(*entries):
    return "format = 2\nknown = [" + ", ".join(f"{{ reason = 'r', {e} }}" for e in entries) + "]"


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        ('format = 1\n[failures]\n"windows/7" = "floats"', 0, "partial"),
        ('\ufeffformat = 1\r\n\r\nx = 1\r\n[failures]\r\n"w*/7" = "a"', 0, "partial"),
        ('format = 1\n[failures]\n"windows/*" = "too wide"', 1, "is stale"),
        ('format = 1\n[failures]\n"windows/7" = "a"\n"gone" = "b"', 0, "gone is stale"),
        ('format = 1\n[failures]\n"windows/7" = " "', 2, "reason"),
        ('format = 2\n[failures]\n"windows/7" = "a"', 2, "format = 1"),
        ("format = 3", 2, "format = 2"),
        ("windows/7", 2, "not valid TOML"),
        (listing("cases = ['windows/7', 'gone/*']"), 0, "gone/* is stale"),
        (listing("cases = 'gone', some = true"), 1, "6 passed, 1 failed"),
        (listing("cases = 'windows/*', some = true"), 0, "6 passed, 1 known failure"),
        (listing("cases = 'windows/*', answers = '00000000'"), 1, "6 passed, 1 failed"),
        (listing("cases = ['windows/*'], skip = true"), 1, "no case passed"),
        (listing("cases = 'windows/*', some = 'yes'"), 2, "true or false"),
    ],
)
def test_a_list_written_by_hand(check, few, scripted, tmp_path, content, status, words):
    (tmp_path / "known.toml").write_bytes(content.encode())
    done = check(*few, "--known-failures", "known.toml", *scripted("floats"))
    assert (done.status, words in done.text) == (status, True)


def test_a_baseline_is_short_and_a_new_wrong_answer_breaks_it(check, suite_of, planted, tmp_path):
    shapes = [(count, stride) for count in range(3, 9) for stride in (1, 2, 3)]
    windows = {
        f"windows/{count}-{stride}": {"tokens": [*range(count)], "max_length": 2, "stride": stride}
        for count, stride in shapes
    }
    suite = suite_of(windows | {"read/bom": {"hex": "efbbbf61"}})

    def status(fault):
        return check(*suite, "--known-failures", "k.toml", *planted(fault)).status

    write = [*suite, "--write-known-failures", "k.toml", *planted("last-window-lost")]
    assert check(*write).status == 1
    known = tmp_path / "k.toml"
    assert known.read_text().count("\n") == 5
    assert status("last-window-lost") == 0
    assert status("bom-kept") == 1
    assert status("count-rounded-down") == 1

    known.write_text(known.read_text().replace('reason = "', 'reason = "Ours: '))
    check(*write)
    assert "Ours: " in known.read_text()


@pytest.mark.slow
def test_a_case_that_hangs_is_skipped_from_then_on(check, few, scripted, tmp_path):
    check(*few, "--timeout", 3, "--write-known-failures", "k.toml", *scripted("hang"))
    done = check(*few, "--known-failures", "k.toml", *scripted("well"))
    assert (done.status, "1 case: skipped: it takes too long" in done.text) == (0, True)


def test_a_users_own_list_is_not_overwritten(check, few, scripted, tmp_path):
    (tmp_path / "k.toml").write_text("format = 1\n[failures]\n")
    assert check(*few, "--write-known-failures", "k.toml", *scripted("floats")).status == 2
    assert (tmp_path / "k.toml").read_text() == "format = 1\n[failures]\n"


@pytest.mark.slow
def test_fuzzing_excuses_the_known_cause_and_no_other(cli, scripted, tmp_path):
    port = scripted("loses-last-window")
    cli("check", "-k", "windows/", "--write-known-failures", "k.toml", *port)
    known = ["--seconds", 1, "--known-failures", "k.toml"]
    assert cli("fuzz", *known, *port).returncode == 0
    assert cli("fuzz", *known, *scripted("unshifted")).returncode == 1
