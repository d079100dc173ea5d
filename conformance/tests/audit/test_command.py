"""`tokenwindow audit`, `assert_sound`, and what they write."""

import json
import re

import pytest

from tokenwindow import Loader, Windows
from tokenwindow_conformance import assert_sound, audit_pipeline
from tokenwindow_conformance.recordings.writing import Writer, new_recording

SHIFTED = {"input_ids": [10, 11, 12, 13], "labels": [11, 12, 13, 14]}


def test_assert_sound_fails_with_the_report():
    assert_sound(Loader(Windows(range(99), 4, 4), batch_size=2))
    with pytest.raises(AssertionError, match=r"(?s)FAULT shift.*not checked"):
        assert_sound([SHIFTED])
    with pytest.raises(AssertionError, match=r"could not run: .*is no kind of finding"):
        assert_sound([SHIFTED], allow=["shfit"])
    assert not audit_pipeline([SHIFTED])


def test_truncation_is_not_counted_without_an_end_token():
    report = audit_pipeline(Loader(Windows(range(99), 4, 4), batch_size=2))
    assert "cut at the length limit: not known" in repr(report)


def test_validation_from_another_loader():
    def loader(start, stop):
        return Loader(Windows(range(start, stop), 32, 32), batch_size=2)

    assert audit_pipeline(loader(0, 900), validation=loader(900, 1200)).ok
    [leak] = audit_pipeline(loader(0, 900), validation=loader(700, 1200)).faults
    assert leak.kind == "leak"


def test_exit_statuses_and_json(cli, tmp_path):
    (tmp_path / "run.jsonl").write_text(json.dumps(SHIFTED))
    assert cli("audit", "run.jsonl", "--json", "report.json").returncode == 1
    report = json.loads((tmp_path / "report.json").read_text())
    [finding] = report["findings"]
    assert (report["format"], report["exit_status"], bool(report["not_checked"])) == (1, 1, True)
    assert (finding["kind"], finding["severity"], finding["count"]) == ("shift", "fault", 3)
    assert finding["examples"][0]["step"] == 0

    allowed = cli("audit", "run.jsonl", "--allow", "shift", "--json", "report.json")
    assert (allowed.returncode, "(allowed)" in allowed.text) == (0, True)
    refused = cli("audit", "run.jsonl", "--html", "run.jsonl")
    assert (refused.returncode, (tmp_path / "run.jsonl").read_text()) == (2, json.dumps(SHIFTED))


def test_a_users_text_stays_text(cli, tmp_path, gpt2):
    ids = gpt2.encode("</script><img src=x onerror=alert(1)> \x1b[2J [red] \u202e")
    (tmp_path / "<b>.jsonl").write_text(json.dumps({"input_ids": ids, "labels": ids}))
    done = cli("audit", "<b>.jsonl", "--encoding", "gpt2", "--html", "page.html")
    assert done.returncode == 0 and "\\x1b[2J [red] \\u202e" in done.text
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.count("</script>") == 2 and not re.search("<b>\\.|<img|https?:", page)


def test_a_run_whose_tokenizer_cannot_be_read_is_still_audited(tmp_path):
    with new_recording(tmp_path, "python train.py " + "--option value " * 20):
        Writer(tmp_path).batch(SHIFTED)
        (tmp_path / "tokenizer").mkdir()
        (tmp_path / "tokenizer" / "tokenizer.model").touch()
    report = audit_pipeline(tmp_path)
    assert any("has no tokenizer.json" in gap for gap in report.not_checked)
    assert "…: 1 fault in 1 step" in repr(report)[:80]
