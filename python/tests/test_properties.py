"""The port's fast paths against the reference's plain ones, on seeded input."""

from itertools import product

import pytest

import tokenwindow as tw
import tokenwindow_reference as reference
from tokenwindow import chunks, merge
from tokenwindow.engines import merging_engine
from tokenwindow.tables import find_vocabulary
from tokenwindow_conformance.cases.generated.questions import Questions
from tokenwindow_conformance.fuzz import drawing
from tokenwindow_conformance.ports.python_calls import CALLS, answer
from tokenwindow_conformance.protocol.arguments.argument import Dice
from tokenwindow_reference.pieces import split_pieces


def texts(count):
    dice = Dice(1)
    return [drawing.text(dice) for _ in range(count)]


@pytest.mark.parametrize("op", CALLS)
def test_port_equals_reference(op):
    questions, dice = Questions(op), Dice(1)
    given = {"encoding": "gpt2"} if questions.operation.takes_encoding else {}
    asked = [each for _ in range(20) for each in drawing.sequence(questions, dice, given, (), True)]
    assert asked
    for args, expected in asked:
        assert answer(tw, op, args) == expected, args


def test_decoding_gives_the_text_back():
    tokenizer = tw.Tokenizer()
    for text in texts(40):
        assert tokenizer.decode(tokenizer.encode(text)) == text


@pytest.mark.parametrize("encoding", ["gpt2", "cl100k_base", "o200k_base"])
def test_every_cut_falls_between_pieces(encoding):
    for text in texts(300):
        cut = list(chunks.safe_chunks(text, 1000, encoding))
        pieces = [piece for chunk in cut for piece in split_pieces(chunk, encoding)]
        assert pieces == split_pieces(text, encoding)
        assert sum(chunk.count("<|endoftext|>") for chunk in cut) == text.count("<|endoftext|>")


def test_merging_in_blocks_equals_merging_whole(monkeypatch):
    monkeypatch.setattr(merge, "BLOCK", 3)
    parts, dice = ["a", "aa", "the", "re", "ing", "-", "0", "é", "語", "🦀"], Dice(1)
    engine = merging_engine("gpt2", find_vocabulary("gpt2"))
    ranks = reference.Tokenizer("gpt2").ranks
    for length in range(60):
        piece = "".join(dice.pick(parts) for _ in range(length))
        assert merge.merge_long(piece, engine) == reference.merge.merge(piece.encode(), ranks)


def test_accounting_equals_counting():
    for length, stride, extra in product(range(1, 7), range(1, 9), range(1, 20)):
        count = length + extra
        rows = [(i.tolist(), t.tolist()) for i, t in tw.Windows(range(count), length, stride)]
        inputs = [token for row, _ in rows for token in row]
        touched = {token for row in rows for side in row for token in side}
        figures = tw.account(count, length, stride)
        assert figures.windows == len(rows)
        assert figures.unused_tokens == count - 1 - max(touched)
        assert figures.skipped_tokens == max(touched) + 1 - len(touched)
        assert figures.repeated_tokens == len(inputs) - len(set(inputs))


def test_batches_gathered_in_blocks_equal_single_ones():
    tokens = list(range(5000))
    options = {"batch_size": 7, "shuffle": True, "seed": 3, "rank": 1, "world_size": 2}
    ours = tw.Loader(tw.Windows(tokens, 64, 1), **options)
    plain = reference.Loader(reference.Windows(tokens, 64, 1), **options)
    assert [(inputs.tolist(), targets.tolist()) for inputs, targets in ours] == list(plain)
