"""Tokenizers and conventions side by side."""

from collections import Counter
from itertools import product

import pytest

import tokenwindow_reference as reference
from tokenwindow_conformance.explain.compare.conventions import SEED, scoring
from tokenwindow_conformance.explain.subject import Sizes
from tokenwindow_reference.errors import TooShort
from tokenwindow_reference.tables import CONVENTIONS

THREE = ["--encoding", "gpt2", "--encoding", "words", "--encoding", "characters"]


def test_each_tokenizer_gives_its_own_counts(facts, prose):
    figures = facts("the-verdict", *THREE)["tokenizers"]["figures"]
    assert [
        [row[key] for key in ("vocabulary", "tokens", "windows", "batches")] for row in figures
    ] == [
        [50_257, 5_145, 1_286, 160],
        [1_130, 4_690, 1_172, 146],
        [62, 20_479, 5_119, 639],
    ]
    text = prose("the-verdict", *THREE)
    assert '"words" gives the fewest tokens and "characters" the most' in text
    assert "words 1,130 4,690 1,172 146" in text and "gpt2 I ·H|AD ·always" in text


def test_columns_hold_the_same_stretch_of_text(facts):
    [passage] = facts(*THREE, stdin="Gisburn's 你好")["tokenizers"]["passages"]
    columns = [
        (column["text"], *("|".join(cell["piece"] for cell in row) for row in column["tokens"]))
        for column in passage["columns"]
    ]
    assert columns == [
        ("Gisburn", "G|is|burn", "Gisburn", "G|i|s|b|u|r|n"),
        ("'s", "'s", "'|s", "'|s"),
        ("·你好", "·|\\xe4\\xbd|\\xa0|\\xe5\\xa5|\\xbd", "你好", "·|你|好"),
    ]
    [passage] = facts(*THREE, stdin="a ferry's")["tokenizers"]["passages"]
    marks = [column["differs"] for column in passage["columns"]]
    assert marks == [[False, False, False], [False, False, True], [False, True, True]]


def test_the_passages_of_a_short_text_make_up_all_of_it(facts, root):
    path = root / "docs/examples/ferry.txt"
    passages = facts(path, *THREE)["tokenizers"]["passages"]
    assert len(passages) > 1
    assert "".join(passage["text"] for passage in passages) == path.read_text()


def test_characters_can_be_the_only_tokenizer(facts, root):
    [first, _] = facts("--encoding", "characters", "--max-length", 2, stdin="cabac")["rows"]
    assert (first["input"], first["target_pieces"]) == ([2, 0], ["a", "b"])
    found = facts(root / "docs/examples/entries.jsonl", "--encoding", "characters")
    assert found["lengths"][0] == len(found["template"])


def test_a_text_with_no_words(prose):
    assert "0 tokens" in prose(
        "--encoding", "words", *THREE, "--convention", "lm-eval", stdin=" \n"
    )


@pytest.mark.parametrize("name", CONVENTIONS)
def test_scoring_equals_the_references_batches(name):
    convention = CONVENTIONS[name]
    for count, length, given, size in product(
        (1, 2, 5, 6, 13, 24), (1, 2, 5), (1, 3, 5, 8), (1, 2)
    ):
        stride, starts, times = scoring(convention, count, Sizes(length, given, size))
        steps = (count - 1) // (length * size) if convention["order"] == "random" else None
        try:  # each token's ID is its position
            tokens = list(range(count))
            batches = (
                reference.convention_batches(name, tokens, length, size, stride, steps, SEED)
                if steps != 0
                else []
            )
        except TooShort:
            batches = []
        targets = [row for _, batch in batches for row in batch]
        shift = int(convention["options"]["labels"])  # the model never scores the first label
        scored = Counter(token for row in targets for token in row[shift:])
        assert (len(starts), times.tolist()) == (len(targets), [scored[at] for at in range(count)])


def test_conventions_in_the_terminal(prose):
    names = [f"--convention={name}" for name in ("book", "huggingface", "lm-eval")]
    text = prose("--stride", 2, *names, stdin="a b c d e f g h i j")
    assert "book 2 3 4 4 2 huggingface 4 2 6 0 4 lm-eval 2 4 10 0 0" in text
    assert "book - 1 1 2 2 2 2 1 1 - huggingface - 1 1 1 - 1 1 1 - -" in text


@pytest.mark.parametrize(
    ("name", "stride", "never"),
    [
        ("book", 256, "the text's first token, or 24 tokens at the end"),
        ("huggingface", 256, "first token, or the first token of 19 later rows, or 25 tokens at"),
        ("lm-eval", 256, "Here it scores every token."),
        ("lm-eval", 512, "the first token of 10 later rows, or 2,319 tokens that the stride jumps"),
        ("nanogpt", 1, "tokens that no row happened to reach"),
    ],
)
def test_what_is_never_scored_is_put_into_words(prose, name, stride, never):
    assert never in prose(
        "the-verdict", "--max-length=256", "--stride", stride, "--convention", name
    )


def test_one_convention_is_set_beside_the_books(facts):
    figures = facts("digits", "--convention", "litgpt")["conventions"]["figures"]
    assert [(row["name"], row["stride"]) for row in figures] == [("book", 4), ("litgpt", 5)]
