"""`assert_conforms`, under each convention."""

import random

import pytest

from tokenwindow_conformance import assert_conforms
from tokenwindow_conformance.check.plan import Plan


@pytest.fixture(autouse=True)
def few_cases(monkeypatch, golden):
    """The grid of small sizes, and a few invalid requests."""
    windows = [case for case in golden.values() if case.op == "windows"]
    cases = [case for case in windows if case.id.startswith("windows/grid/") and case.is_valid]
    cases = cases[::4] + [case for case in windows if not case.is_valid][:10]
    monkeypatch.setattr(Plan, "cases_for", lambda *_: cases)


def book(tokens, max_length, stride):
    starts = range(0, len(tokens) - max_length, stride)
    return [(tokens[i : i + max_length], tokens[i + 1 : i + max_length + 1]) for i in starts]


def huggingface(tokens, block_size):
    blocks = [
        tokens[i : i + block_size] for i in range(0, len(tokens) - block_size + 1, block_size)
    ]
    return [{"input_ids": block, "labels": block} for block in blocks]


def sampler(extra_starts):
    def get_batch(data, block_size):
        count = max(1, len(data) - block_size + extra_starts)
        starts = [random.randrange(count) for _ in range(16)]
        return [(data[i : i + block_size], data[i + 1 : i + 1 + block_size]) for i in starts]

    return get_batch


def failure(thing, **options):
    with pytest.raises(AssertionError) as caught:
        assert_conforms(thing, **options)
    return str(caught.value)


def test_sound_code_passes_on_valid_input_and_is_lenient_on_the_rest():
    assert_conforms(book)
    said = failure(book, level="full")
    assert "is right on valid input" in said.splitlines()[0]
    assert "invalid input: lenient" in said.splitlines()[1]


def test_a_crash_and_rows_without_end_are_not_called_refusals():
    def crashes(tokens, max_length, stride):
        return book(tokens, max_length, stride) if len(tokens) != 5 else tokens[5]

    def endless(tokens, max_length, stride):
        for _ in range(1 if len(tokens) > 50 else 1000):
            yield from book(tokens, max_length, stride)

    said = failure(crashes)
    assert "it raises an error on valid input" in said and "the pipeline stops" in said
    said = failure(endless)
    assert "gives no usable answer" in said and "the pipeline stops" not in said


def test_another_convention_is_named_still_fails_and_gets_no_advice():
    assert_conforms(huggingface, convention="huggingface")
    said = failure(huggingface)
    assert "this matches --convention huggingface" in said
    assert "follows the convention huggingface, and not book" in said.splitlines()[0]
    assert "fix:" not in said and "1,286" not in said


def test_shifted_labels_are_shifted_twice_under_huggingface():
    said = failure(book, convention="huggingface")
    assert "shifted twice" in said and "this matches --convention book" in said


def test_random_starts_must_be_all_the_lawful_ones_and_no_other():
    assert_conforms(sampler(0), convention="nanogpt")
    assert "the last window is missing" in failure(sampler(-1), convention="nanogpt")
    assert "the last target is short" in failure(sampler(1), convention="nanogpt")


def test_a_sampler_needs_no_option():
    assert_conforms(sampler(0))
    assert "the last target is short" in failure(sampler(1))
    said = failure(sampler(-1))
    assert "could not run" in said and "add --convention nanogpt" in said


def test_a_sampler_that_keeps_to_the_start_of_a_long_text_fails(monkeypatch, golden):
    long = [
        c for c in golden.values() if c.op == "windows" and c.is_valid and 1000 < c.size < 50_000
    ]
    monkeypatch.setattr(Plan, "cases_for", lambda *_: long)

    def get_batch(data, block_size, batch_size):
        starts = random.choices(range(len(data) - block_size)[:1024], k=batch_size)
        return [(data[i : i + block_size], data[i + 1 : i + block_size + 1]) for i in starts]

    said = failure(get_batch, convention="nanogpt")
    assert "it stops after 1,024 windows" in said and "mild" not in said


def test_an_unknown_convention_is_no_pass():
    assert "could not run" in failure(book, convention="nano")
