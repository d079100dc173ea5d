"""What the protocol cannot ask: Python's own types, messages, and a loader's state."""

import doctest
import pickle
import subprocess
import sys
from importlib import import_module
from pkgutil import walk_packages

import numpy as np
import pytest

import tokenwindow as tw
import tokenwindow_reference as reference

both = pytest.mark.parametrize("lib", [tw, reference], ids=["port", "reference"])
LETTERS = {"<bos>": 0, "A": 1, "B": 2, "<eos>": 7}


def epoch(loader):
    return [inputs.tolist() for inputs, _ in loader]


@both
def test_docstring_examples(lib):
    names = [found.name for found in walk_packages(lib.__path__, f"{lib.__name__}.")]
    modules = [lib, *(import_module(name) for name in names if "torch" not in name)]
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.attempted for result in results) > 5
    assert not any(result.failed for result in results)


@pytest.mark.parametrize(
    ("package", "barred"),
    [
        ("tokenwindow", {"torch", "tokenwindow_reference", "tokenwindow_conformance"}),
        ("tokenwindow_reference", {"numpy", "tiktoken", "regex", "tokenwindow"}),
    ],
)
def test_implementations_stand_alone(package, barred):
    code = f"import sys, {package} as p; p.Tokenizer('gpt2').encode('a'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert package in loaded
    assert not loaded & barred


@both
def test_messages_name_the_place(lib, tmp_path):
    (tmp_path / "late.txt").write_bytes("é".encode() * 600_000 + b"\xff")
    with pytest.raises(lib.TokenWindowError, match=r"late\.txt.*byte 1200000.*save it as UTF-8"):
        lib.read_text(tmp_path / "late.txt")
    with pytest.raises(lib.TokenWindowError, match=r"534 tokens.*1024"):
        lib.Windows([1] * 534, 1024, 1)
    with pytest.raises(lib.TokenWindowError, match=r"sequence 1.*position 2"):
        lib.Sequences([[1], [1, 2, 4]], lib.Vocabulary(LETTERS))
    with pytest.raises(lib.TokenWindowError, match="gpt-4o"):
        lib.encoding_name_for_model("llama")


@both
@pytest.mark.parametrize(
    ("content", "place"),
    [
        ('{"instruction":"a","output":"b"}\n\n{"instruction":"a","output":null}', "line 3"),
        ('[{"instruction":"a","output":"b"},{"output":"b"}]', "entry 2"),
        ('{"instruction":"a","output":"b"}\n{', "line 2"),
        ('[\n{"instruction":"a","output":"b"},\n{oops}]', "line 3"),
    ],
)
def test_a_bad_entry_is_named(lib, tmp_path, content, place):
    (tmp_path / "data.json").write_text(content)
    with pytest.raises(lib.TokenWindowError, match=rf"data\.json.*{place}"):
        lib.read_entries(tmp_path / "data.json")


@both
def test_a_lone_surrogate_is_refused(lib):
    with pytest.raises(lib.TokenWindowError) as refusal:
        lib.Tokenizer("gpt2").encode("a\ud83e")
    assert refusal.value.code == "invalid_utf8"


@both
@pytest.mark.parametrize("content", [None, b"IQ== 0\n"], ids=["absent", "corrupt"])
def test_an_unusable_vocabulary_says_what_to_save(lib, tmp_path, content):
    if content:
        (tmp_path / "ranks").write_bytes(content)
    with pytest.raises(lib.TokenWindowError, match=r"https://\S+/o200k_base\.tiktoken") as refusal:
        lib.Tokenizer("o200k_base", tmp_path / "ranks")
    assert refusal.value.code == "missing_vocabulary"
    assert str(tmp_path) in str(refusal.value)


@pytest.mark.parametrize("kind", [list, tuple, np.array, np.uint16, np.uint64])
def test_windows_take_lists_and_arrays(kind):
    windows = tw.Windows(kind([5, 6, 7, 8, 9]), np.int64(2), 2)
    [(inputs, targets)] = tw.Loader(windows, 2)
    assert (inputs.dtype, targets.dtype) == (np.int64, np.int64)
    assert (inputs.tolist(), targets.tolist()) == ([[5, 6], [7, 8]], [[6, 7], [8, 9]])
    assert windows[-1][0].tolist() == [7, 8]


@pytest.mark.parametrize("tokens", [np.ones(5), np.ones((3, 3), int), np.array([1, -1, 2])])
def test_an_unfit_array_is_refused(tokens):
    with pytest.raises(tw.InvalidArgument):
        tw.Windows(tokens, 1, 1)


def test_writing_to_a_batch_changes_nothing_else():
    tokens = np.arange(9)
    inputs, targets = next(iter(tw.Loader(tw.Windows(tokens, 4, 1), 2)))
    inputs[:] = -1
    assert targets.tolist() == [[1, 2, 3, 4], [2, 3, 4, 5]]
    assert tokens.tolist() == list(range(9))


def test_pickled_windows_stay_lazy():
    data = pickle.dumps(tw.Windows(np.arange(10_000, dtype=np.uint16), 1024, 1))
    assert len(data) < 21_000
    assert pickle.loads(data)[7][1][-1] == 1031


def test_resuming_skips_only_in_the_next_pass():
    loader = tw.Loader(tw.Windows(range(41), 2, 2), 3, shuffle=True, seed=5)
    epochs = [epoch(loader) for _ in range(3)]
    loader.set_epoch(1, batch=4)
    assert [epoch(loader), epoch(loader)] == [epochs[1][4:], epochs[2]]
    with pytest.raises(tw.OutOfRange):
        loader.set_epoch(0, batch=8)


def test_a_picked_seed_reproduces_the_order():
    windows = tw.Windows(range(100), 1, 1)
    picked = tw.Loader(windows, 9, shuffle=True)
    assert epoch(picked) == epoch(tw.Loader(windows, 9, shuffle=True, seed=picked.seed))
    assert tw.Loader(windows, 9, shuffle=True, rank=1, world_size=2).seed == 0


def test_an_audit_with_problems_is_false_and_says_why():
    vocabulary = tw.Vocabulary(LETTERS)
    report = tw.audit([([0, 1], [2, 7])], [], vocabulary)
    assert not report
    assert "train row 0: the target is not the input moved on by one" in str(report)
    assert tw.audit(tw.Sequences([[1]], vocabulary), [], vocabulary)


@both
def test_a_batch_of_rows_is_filled_with_their_pad_id(lib):
    rows = lib.Rows([1, 2, 3, 4, 5, 6], 3, 3, tail="short", pad_id=9)
    [batch] = lib.Loader(rows, 2)
    assert np.array(batch).tolist() == [[[1, 2, 3], [4, 5, 9]], [[2, 3, 4], [5, 6, -100]]]


@both
def test_a_part_of_a_part_of_a_token_file(lib, tmp_path):
    np.save(tmp_path / "t.npy", np.arange(100, 200, dtype=np.uint16))
    _, half = lib.split(lib.TokenFile(tmp_path / "t.npy"), [0.5, 0.5])
    _, middle, _ = lib.split(half, [0.2, 0.2, 0.6])
    windows = lib.Windows(middle, 3, 3)
    assert [inputs[0] for inputs, _ in windows] == [160, 163, 166]
    assert windows.at(2)[1][-1] == 169


def test_rows_that_are_shifted_already_are_only_padded():
    rows = list(tw.Rows([1, 2, 3, 4, 5, 6], 3, 3, tail="short"))
    batch = tw.collate(rows, pad_id=9)
    assert np.array(batch).tolist() == [[[1, 2, 3], [4, 5, 9]], [[2, 3, 4], [5, 6, -100]]]
    with pytest.raises(tw.InvalidArgument, match="2 inputs, but 1 targets"):
        tw.collate([([1, 2], [2])])
