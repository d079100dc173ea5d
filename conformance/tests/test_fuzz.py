import json

import pytest


@pytest.mark.parametrize(
    ("fault", "size"), [("one-window-too-many", 90), ("last-swap-skipped", 110), ("unicode-14", 90)]
)
def test_a_finding_is_shrunk_saved_and_replayed(cli, planted, tmp_path, fault, size):
    assert cli("fuzz", "--seconds", 300, *planted(fault)).returncode == 1
    saved = json.loads((tmp_path / "fuzz-failures" / "cases" / "fuzz.jsonl").read_text())
    assert len(json.dumps(saved["args"])) <= size
    assert cli("check", "--fixtures", "fuzz-failures", *planted(fault)).returncode == 1
    assert cli("check", "--fixtures", "fuzz-failures").returncode == 0


def test_findings_accumulate(cli, planted, tmp_path):
    for fault in ("text-trimmed", "target-not-shifted"):
        cli("fuzz", "--seconds", 300, *planted(fault))
    assert json.loads((tmp_path / "fuzz-failures" / "manifest.json").read_text())["cases"] == 2


def test_a_sound_port_leaves_nothing_behind(cli, tmp_path):
    assert cli("fuzz", "--seconds", 1, "php").returncode == 0
    assert not list(tmp_path.iterdir())


def test_a_crash_is_a_finding_and_no_ops_is_no_pass(cli, scripted):
    assert cli("fuzz", *scripted("crash-to-reject")).returncode == 1
    assert cli("fuzz", *scripted("no-ops")).returncode == 2
