"""The audit finds validation rows that leaked from training, in step or not."""

from random import Random

import pytest

import tokenwindow as tw
import tokenwindow_reference as reference
from tokenwindow import overlap

LETTERS = {"<bos>": 0, "<eos>": 9}


@pytest.mark.parametrize("given_as", [list, iter])
def test_windows_three_tokens_out_of_step_are_reported(given_as):
    train, leaked = tw.Windows(range(81), 8, 8), tw.Windows(range(3, 60), 8, 8)
    report = tw.audit(given_as(train), [*leaked, *tw.Windows(range(81, 99), 8, 8)], "gpt2")
    assert (report.shared, report.overlapping) == ([], list(range(len(leaked))))
    assert "overlap training: 7" in str(report)


def test_fingerprints_find_what_a_plain_search_finds(monkeypatch):
    monkeypatch.setattr(overlap, "BLOCK_IDS", 50)
    random = Random(1)

    def rows():
        runs = [random.choices([0, 1], k=random.randrange(30)) for _ in range(12)]
        return [[run[:-1], run[1:]] for run in runs]

    for _ in range(60):
        both = rows(), rows()
        plain = reference.audit(*both, reference.Vocabulary(LETTERS))
        assert tw.audit(*both, tw.Vocabulary(LETTERS)).overlapping == plain.overlapping


def test_the_report_on_bounded_sequences_leaves_overlap_out():
    report = tw.audit([([0, 1], [1, 9])], [([0, 1], [1, 2])], tw.Vocabulary(LETTERS))
    assert report.overlapping == [0]
    assert "overlap" not in str(report)


@pytest.mark.parametrize("length", [1, 4, 256])
def test_the_same_windows_on_both_sides_have_leaked(length):
    windows = tw.Windows(range(1000), length, length)
    report = tw.audit(windows, windows, "gpt2")
    assert (report.ok, report.problems, len(report.leaked)) == (False, [], len(windows))
    assert f"leaked from training: {len(windows)}" in str(report)


class Spelled:
    """Every token is so many characters long."""

    max_id = 9999

    def __init__(self, size):
        self.decode = lambda ids: "x" * size * len(ids)


@pytest.mark.parametrize(
    ("size", "length", "start", "leaked"),
    [
        (4, 15, 585, []),
        (4, 16, 576, [0]),
        (1, 16, 576, []),
        (4, 63, 570, []),
        (4, 64, 540, [0]),
        (1, 64, 540, []),
        (4, 64, 600, []),
    ],
)
def test_a_few_rows_have_leaked_only_if_their_text_is_long(size, length, start, leaked):
    train, validation = (tw.Windows(ids, length, length) for ids in (range(601), range(start, 999)))
    report = tw.audit(train, validation, Spelled(size))
    assert (report.leaked, report.ok) == (leaked, not leaked)


@pytest.mark.parametrize(
    ("size", "start", "end", "ok"),
    [
        (3, 401, 603, False),  # out of step, to the very end
        (2, 401, 603, True),
        (3, 401, 500, True),
        (3, 401, 620, True),
        (3, 400, 700, False),  # in step, and two thirds are shared
        (2, 400, 700, True),
        (3, 400, 900, True),
    ],
)
def test_short_rows_have_leaked_if_too_many_match(size, start, end, ok):
    train, validation = (tw.Windows(ids, 4, 4) for ids in (range(603), range(start, end)))
    assert tw.audit(train, validation, Spelled(size)).ok == ok


@pytest.mark.parametrize("ignore_index", [-100, -1])
def test_collated_rows_are_sound_though_they_share_a_template(ignore_index):
    def rows(*outputs):
        entries = [{"instruction": "Say it. " * 30, "output": output} for output in outputs]
        dataset = tw.Instructions(entries, "gpt2", ignore_index=ignore_index, mask_prompt=True)
        return list(zip(*dataset.batch([0, 1]), strict=True))

    report = tw.audit(rows("a", "b c d"), rows("e", "f g h"), "gpt2", ignore_index)
    assert (report.ok, report.overlapping) == (True, [0, 1])
    assert report.samples[0][1][-1] == "<ignored>"


def test_an_ignored_target_hides_no_other_problem():
    rows = [([1, 2, 3], [-100, 4, 5]), ([1, -100], [-100, 5])]
    problems = tw.audit(rows, [], "gpt2").problems
    assert [(problem.row, problem.kind) for problem in problems] == [(0, "shift"), (1, "range")]
