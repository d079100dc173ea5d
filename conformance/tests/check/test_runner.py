"""No broken adapter may pass, or hang the runner."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.ports.php import find_php


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ("crash", "out of cheese"),
        ("hang", "sent no line"),
        ("flood", "flooded"),
        ("junk", "Warning: something"),
        ("wrong-id", "not id 2"),
        ("deep", "the adapter printed"),
        ("empty", "(none)"),
        ("floats", "7.0"),
    ],
)
def test_a_bad_reply_fails_its_case_and_the_rest_still_run(check, few, scripted, how, words):
    done = check(*few, "--timeout", 3 if how == "hang" else 60, *scripted(how))
    assert done.status == 1
    assert words in done.text
    assert "6 passed, 1 failed" in done.text
    assert "likely cause" not in done.text


@pytest.mark.parametrize("how", ["last-word", "lingers", "bad-exit"])
def test_a_bad_ending_fails_the_run(check, few, scripted, how):
    done = check(*few, "--timeout", 3, *scripted(how))
    assert done.status == 1
    assert "does not conform: 7 passed" in done.text


def test_no_request_is_sent_before_the_last_is_answered(check, few, scripted):
    assert "7 passed" in check(*few, *scripted("one-at-a-time")).text


def test_a_crash_is_not_a_rejection(check, suite_of, scripted, monkeypatch):
    monkeypatch.setattr("tokenwindow_conformance.check.runner.MAX_BREAKDOWNS", 2)
    too_short = {f"windows/{n}": {"tokens": [n], "max_length": 1, "stride": 1} for n in range(3)}
    done = check(*suite_of(too_short), *scripted("crash-to-reject"))
    assert done.status == 1
    assert "broke down 2 times" in done.text
    assert "not run" in done.text


@pytest.mark.parametrize("how", ["silent", "newer", "no-ops"])
def test_no_usable_greeting_is_exit_2(check, few, scripted, how):
    assert check(*few, "--timeout", 2, *scripted(how)).status == 2


@pytest.mark.parametrize(
    "arguments",
    [
        ["-k", "no-such-case"],
        ["-k", "windows/", "-k", "encdoe/"],
        ["-k", "indows/*"],
        ["--encoding", "gpt3"],
        ["--tokenizer", "tokenizer.json"],
        ["--", "./absent"],
        ["--"],
        ["ruby"],
        ["--timeout", "nan"],
    ],
)
def test_nothing_to_run_is_exit_2(check, arguments):
    assert check(*arguments).status == 2


def test_an_operation_that_matches_no_id_is_given_its_spelling(check):
    assert "try 'document-rows'" in check("-k", "document_rows").text
    assert "try" not in check("-k", "no_such_case").text


def test_no_php_is_exit_2(cli, few, offline):
    done = cli("check", *few, **offline | {"TOKENWINDOW_PHP": "", "PATH": ""})
    assert done.returncode == 2
    assert "install-php" in done.text
    assert "python: conforms" in done.text


def waiting_on_a_hung_adapter(arguments, scripted, folder):
    command = [sys.executable, "-m", "tokenwindow_conformance", *arguments, "--timeout", "600"]
    process = subprocess.Popen([*command, *scripted("hang")], cwd=folder)
    note = folder / "adapter.pid"
    while process.poll() is None and not (note.exists() and note.read_text()):
        time.sleep(0.05)
    return process, int(note.read_text())


def test_a_hang_up_ends_the_adapter(scripted, few, tmp_path):
    process, adapter = waiting_on_a_hung_adapter(["check", *few], scripted, tmp_path)
    for stop in (signal.SIGHUP, signal.SIGTERM):
        process.send_signal(stop)
    assert process.wait(60) == 130
    with pytest.raises(ProcessLookupError):
        os.kill(adapter, 0)


@pytest.mark.parametrize("arguments", [["check", "-k", "windows/"], ["fuzz"]])
def test_a_signal_that_reaches_another_thread_still_stops_the_run(arguments, scripted, tmp_path):
    process, _ = waiting_on_a_hung_adapter(arguments, scripted, tmp_path)
    # Linux gives a signal to the thread whose ID it was sent to.
    threads = {int(task.name) for task in Path(f"/proc/{process.pid}/task").iterdir()}
    os.kill(max(threads - {process.pid}), signal.SIGTERM)
    assert process.wait(60) == 130


def test_a_php_ini_that_names_a_missing_extension(cli, few, tmp_path):
    (tmp_path / "php.ini").write_text(
        "extension=absent\ndisplay_errors=1\ndisplay_startup_errors=1"
    )
    assert cli("check", "php", *few, PHPRC=str(tmp_path)).returncode == 0


def test_a_loud_log_is_harmless(check, few, scripted):
    assert check(*few, *scripted("noisy-log")).status == 0


def test_a_pattern_with_a_star_is_for_the_whole_id(check, few, scripted):
    assert "7 passed" in check(*few, "-k", "windows/*", *scripted("well")).text
    assert "2 passed" in check(*few, "-k", "*/[12]", *scripted("well")).text


def test_a_file_of_ids_as_users_save_it(check, few, scripted, tmp_path):
    (tmp_path / "ids").write_bytes("\ufeffwindows/1\r\n\r\n windows/3 \r\n".encode())
    assert "2 passed" in check(*few, "--only", "ids", *scripted("well")).text
    (tmp_path / "ids").write_text("windows/1\nwindows/gone")
    assert "lists windows/gone" in check(*few, "--only", "ids", *scripted("well")).text


def test_a_partial_port_passes_unless_strict(check, scripted):
    chosen = ["-k", "windows/exact-fit", "-k", "encode/o200k_base/empty"]
    done = check(*chosen, *scripted("well"))
    assert (done.status, "scripted: partial" in done.text) == (0, True)
    assert check(*chosen, "--strict", *scripted("well")).status == 1


def test_absent_files_are_listed_and_the_headlines_still_show(cli, offline):
    selection = ["-k", "texts/the-verdict", "-k", "encode/o200k_base/empty"]
    done = cli("check", *selection, **offline)
    assert done.returncode == 0
    assert done.text.count("the-verdict: 5,145 tokens, 1,286 windows, 160 batches") == 2
    assert "the-verdict.txt is not here" in done.text
    assert "o200k_base.tiktoken is not here" in done.text
    assert cli("check", "--strict", *selection, **offline).returncode == 1


def test_no_case_finds_a_file_absent_in_mid_run(monkeypatch, offline):
    for name, value in offline.items():
        monkeypatch.setenv(name, value)
    cases = Suite().cases()
    assert all(case.args_json() for case in cases)
    assert any(case.absent for case in cases)


def test_a_file_with_the_wrong_digest_is_exit_2(cli, few, tmp_path):
    (tmp_path / "the-verdict.txt").write_text("not the story")
    done = cli("check", *few, TOKENWINDOW_DATA=str(tmp_path))
    assert (done.returncode, "wrong SHA-256" in done.text) == (2, True)


def test_the_adapter_command_speaks_first(cli):
    assert json.loads(cli("adapter", "php").stdout)["name"] == "php"


def test_one_window_too_many_in_a_real_port_is_red(check, root, tmp_path):
    for folder in ("php_port", "fixtures/tables"):
        shutil.copytree(root / folder, tmp_path / folder)
    file, old = tmp_path / "php_port/src/Windows.php", "$tokenCount - $maxLength - 1"
    file.write_text(file.read_text().replace(old, old.removesuffix(" - 1")))
    done = check("-k", "windows/exact-fit", "--", find_php(), "php_port/bin/adapter.php")
    assert (done.status, "FAIL windows/exact-fit" in done.text) == (1, True)


def test_an_adapter_that_cannot_start_shows_the_cause_above_its_stack_trace(check):
    log = "no package named tokenizers\n" + "    at resolve (node:internal/modules/esm)\n" * 25
    done = check("--", sys.executable, "-c", f"raise SystemExit({log!r})")
    assert (done.status, "\n  no package named tokenizers\n" in done.text) == (2, True)
