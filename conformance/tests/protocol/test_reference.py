"""The reference's shortcuts against the plain meaning of the rules."""

import subprocess
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest

import tokenwindow_reference as reference
from tokenwindow.tables import find_vocabulary
from tokenwindow_conformance.ports.php import PHP_PORT, find_php
from tokenwindow_conformance.protocol.arguments.specimens import bare, npy
from tokenwindow_reference import merge, tables
from tokenwindow_reference.errors import InvalidArgument, TooShort
from tokenwindow_reference.extras.layouts import NPY_TYPES

SHAPES = list(product(range(1, 13), (1, 2, 3, 5), (1, 2, 3, 4, 7)))


def test_the_heap_merges_as_the_plain_loop_does(monkeypatch):
    monkeypatch.setattr(merge, "LONG_PIECE", 10_000)
    ranks, random = reference.Tokenizer("gpt2").ranks, Random(1)
    parts = ["a", "aa", "the", "re", "ing", "-", "--", "0", "00", "é", "語", "🦀"]
    for _ in range(300):
        piece = "".join(random.choices(random.sample(parts, 3), k=random.randrange(40))).encode()
        assert merge.merge_long(piece, ranks) == merge.merge(piece, ranks), piece


def test_a_vocabulary_is_sought_in_the_data_folder_and_then_the_cache(tmp_path, monkeypatch):
    php = find_php()
    monkeypatch.setenv("TOKENWINDOW_DATA", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    name = "cl100k_base.tiktoken"

    def find_in_php(encoding):
        code = f"namespace TokenWindow\\Internal; require '{PHP_PORT}/autoload.php';"
        code += f"echo Ranks::find(['url' => '', 'file' => '{encoding}.tiktoken']);"
        return Path(subprocess.check_output([php, "-r", code], text=True))

    for find in (tables.vocabulary_path, find_vocabulary, find_in_php):
        assert find("cl100k_base") == tmp_path / "cache/tokenwindow" / name
        (tmp_path / name).touch()
        assert find("cl100k_base") == tmp_path / name
        (tmp_path / name).unlink()


def test_a_wrong_length_is_refused_before_any_batch_is_collated():
    with pytest.raises(InvalidArgument):
        reference.Instructions([], reference.Tokenizer("gpt2"), max_length=1.5)


def test_rows_without_options_are_the_windows():
    for count, length, stride in SHAPES:
        if count > length:
            arguments = list(range(count)), length, stride
            assert list(reference.Rows(*arguments)) == list(reference.Windows(*arguments))


@pytest.mark.parametrize("tail", ["drop", "short", "pad", "back"])
@pytest.mark.parametrize("last_target", ["next", "ignore"])
def test_accounting_equals_counting_the_rows(tail, last_target):
    padding = 99
    for (count, length, stride), overlap, prefix in product(SHAPES, ("every", "once"), (None, 0)):
        options = {"tail": tail, "last_target": last_target, "overlap": overlap, "prefix": prefix}
        stream = list(range(prefix is None, count + 1))  # each token differs from the others
        try:
            rows = list(reference.Rows(stream[-count:], length, stride, pad_id=padding, **options))
        except TooShort:
            continue
        inputs = [token for row in rows for token in row[0] if token != padding]
        targets = [token for row in rows for token in row[1] if token != -100]
        used = {*inputs, *targets}
        assert vars(reference.account_rows(count, length, stride, 2, True, **options)) == {
            "windows": len(rows),
            "batches": len(rows) // 2,
            "dropped_windows": len(rows) % 2,
            "unused_tokens": stream[-1] - max(used),
            "skipped_tokens": sum(token < max(used) for token in set(stream) - used),
            "repeated_tokens": len(inputs) - len(set(inputs)),
            "scored_targets": len(targets),
            "padding": sum(row[0].count(padding) for row in rows),
        }
        assert overlap == "every" or len(targets) == len(set(targets))


def test_windows_out_of_step_with_training_overlap_it():
    tokens, vocabulary = list(range(2, 60)), reference.Vocabulary({"<bos>": 0, "<eos>": 1})
    train = list(reference.Windows(tokens, 8, 8))
    validation = list(reference.Windows(tokens[3:], 8, 8))
    report = reference.audit(train, validation, vocabulary)
    assert (report.shared, report.overlapping) == ([], list(range(len(validation))))


def test_an_audit_is_true_only_without_problems():
    vocabulary = reference.Vocabulary({"<bos>": 0, "A": 1, "<eos>": 2})
    sound = ([0, 1], [1, 2])
    assert reference.audit([sound], [sound], vocabulary)
    assert not reference.audit([sound], [([0, 1], [0, 1])], vocabulary)


@pytest.mark.parametrize("kind", NPY_TYPES)
def test_the_cases_npy_files_are_what_numpy_writes(tmp_path, kind):
    path = tmp_path / "tokens.npy"
    np.save(path, np.array([1, 127, 0], dtype=kind))
    assert path.read_bytes() == npy(kind, (3,)) + bare([1, 127, 0], int(kind[2]))
    assert reference.TokenFile(path)[:] == [1, 127, 0]
