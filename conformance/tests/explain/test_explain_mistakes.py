"""Break it: `--fault`."""

import shlex

import pytest

from tokenwindow_conformance.explain.mistakes import IN_PLAIN_WORDS
from tokenwindow_conformance.faults import catalogue


def test_the_rows_the_source_and_the_effect(prose):
    text = prose("the-verdict", "--fault", "target-not-shifted")
    assert "right target [·H 367] [AD 2885]" in text and "wrong target [I 40] [·H 367]" in text
    assert "wrong return self.tokens[start:end], self.tokens[start:end]" in text
    assert catalogue()["target-not-shifted"].effect in text
    assert "hide" not in text


def test_a_difference_at_the_very_end_is_found(prose):
    text = prose("the-verdict", "--fault", "last-window-lost")
    assert "gives 1,286 windows, and the wrong code gives 1,285" in text
    assert "wrong input (none)" in text


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("the-verdict", "one-window-too-many"),
        ("the-verdict", "length-and-stride-swapped"),
        ("the-verdict", "stride-capped"),
        ("the-verdict", "exact-length-accepted"),
        ("the-verdict", "empty-last-batch"),
        ("the-verdict", "decoded-token-by-token"),
        ("my entries.jsonl", "cut-before-shifting"),
        ("my entries.jsonl", "prompt-not-masked"),
    ],
)
def test_the_offered_command_shows_a_hidden_mistake(facts, tmp_path, source, name):
    (tmp_path / "my entries.jsonl").write_text('{"instruction": "Name it.", "response": "Wren"}')
    keys = ["--key=output=response", "--template=alpaca"] if source.endswith(".jsonl") else []
    [hidden] = facts(source, "--fault", name, *keys)["faults"]
    assert hidden["verdict"] == "This text and these settings hide the mistake."
    [again] = facts(*shlex.split(hidden["offer"]["command"])[2:])["faults"]
    assert again["trial"]["shown"] and again["trial"] == hidden["offer"]["trial"]


def test_a_reading_mistake_sees_the_file_as_it_was_saved(prose):
    assert "hide" not in prose("--fault", "crlf-kept", stdin=b"a\r\nb")
    assert "It shows with this text saved with Windows" in prose(
        "--fault", "crlf-kept", stdin=b"a\nb"
    )


@pytest.mark.parametrize("name", ["audit-ignores-lengths", "pad-id-zero-defaults"])
def test_a_golden_case_shows_what_no_text_can(facts, name):
    [fault] = facts("digits", "--fault", name)["faults"]
    right, wrong = (line["cells"] for line in fault["offer"]["trial"]["lines"])
    assert fault["offer"]["case"] and right and wrong and right != wrong


def test_a_long_text_is_not_said_to_hide_what_was_not_tried(prose, monkeypatch):
    monkeypatch.setattr("tokenwindow_conformance.explain.explanation.MOST_TOKENS", 100)
    text = prose("the-verdict", "--fault", "stride-ignored")
    assert "on the first 100 tokens" in text and "in the part of this text that was tried" in text


def test_a_wrong_name_lists_near_ones(refusal):
    assert "target-not-shifted" in refusal("digits", "--fault", "targets-not-shift")
    assert "stride-capped" in refusal("digits", "--fault", "stride")


def test_the_pages_mistakes_are_in_the_catalogue():
    assert IN_PLAIN_WORDS.keys() <= catalogue().keys()


def test_a_hidden_mistake_says_what_it_needs(prose):
    text = prose("the-verdict", "--fault", "full-last-batch-dropped")
    assert "hide the mistake. For it to show, the last batch must be full" in text
