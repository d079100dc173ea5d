"""Every `rerun` line fails, even where the port keeps state between requests."""

import json
from pathlib import Path

import pytest


def windows(*lengths):
    sizes = {"max_length": 1, "stride": 1}
    return {
        f"windows/{at:03}": {"tokens": list(range(at, at + length)), **sizes}
        for at, length in enumerate(lengths)
    }


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def saved(rerun):
    return Path(rerun[rerun.index("--only") + 1]).read_text().split()


def test_a_failure_that_needs_nothing_earlier_is_rerun_by_its_id(check, few, scripted):
    done = check(*few, *scripted("loses-last-window"))
    [rerun] = done.reruns
    assert (rerun[0], check(*rerun).status) == ("-k", 1)
    assert "earlier requests" not in done.text


def test_a_stale_cache_is_cut_down_to_the_request_that_filled_it(check, suite_of, offering):
    suite = suite_of(windows(2, 3, 4, 5, 6, 3))
    done = check(*suite, "--json", "r.json", *offering(ops=["windows"], caches_by_length=True))
    [rerun] = done.reruns
    assert "only after earlier requests" in done.text
    assert saved(rerun) == ["windows/001", "windows/005"]
    assert check(*rerun).status == 1
    [group] = json.loads(Path("r.json").read_text())["ports"][0]["groups"]
    assert group["earlier"] == ["windows/001"]


@pytest.mark.parametrize("length", [3, 1], ids=["wrong", "lenient"])
def test_a_port_that_is_right_until_its_50th_request(
    check, suite_of, offering, length, monkeypatch
):
    done = check(*suite_of(windows(*[length] * 50)), *offering(ops=["windows"], wrong_from=50))
    [rerun] = done.reruns
    assert "only after earlier requests" in done.text
    # The rerun's own report would look for the earlier requests again, which is slow.
    monkeypatch.setattr("tokenwindow_conformance.check.runner.add_reruns", lambda run: None)
    assert check(*rerun).status == 1


def test_a_failure_that_does_not_come_back_gets_no_rerun(check, few, scripted):
    done = check(*few, *scripted("wrong-once"))
    assert (done.status, done.reruns) == (1, [])
    assert "did not fail again" in done.text
    assert "only after earlier requests" not in done.text
