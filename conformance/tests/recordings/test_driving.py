"""Driving a live object or FILE:NAME. The laws that judge the result are tested with `audit`."""

import itertools
import os
import threading

import numpy as np
import pytest

import tokenwindow
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.recordings.driving import passes, record_file, record_object
from tokenwindow_conformance.recordings.driving.subject import copier


def batch(number):
    return [[number, number + 1]], [[number + 1, number + 2]]


def firsts(recording):
    return [(b.rank, b.epoch, int(b.fields["input_ids"][0, 0])) for b in recording.batches()]


def test_set_epoch_reaches_the_sampler_and_is_put_back(tmp_path):
    class Sampler:
        epoch = 7

        def set_epoch(self, epoch):
            self.epoch = epoch

    class Loader:
        sampler = Sampler()

        def __iter__(self):
            yield batch(10 + self.sampler.epoch)

    recording = record_object(Loader(), tmp_path)
    assert firsts(recording) == [(0, 0, 10), (0, 1, 11)]
    assert (recording.whole_epochs, Loader.sampler.epoch) == ({0, 1}, 7)


def test_a_function_that_takes_a_rank_is_run_as_two(tmp_path):
    def make(rank, world_size):
        yield batch(10 * world_size + rank)

    assert firsts(record_object(make, tmp_path)) == [(0, 0, 20), (1, 0, 21)]


@pytest.mark.parametrize(("steps", "count"), [(None, 50), (7, 7)])
def test_an_endless_loader_is_sampled(tmp_path, monkeypatch, steps, count):
    monkeypatch.setattr(passes, "MOST_BATCHES", 50)
    recording = record_object(map(batch, itertools.count()), tmp_path, steps)
    assert (len(firsts(recording)), recording.whole_epochs) == (count, set())
    assert f"first {count} batches" in recording.not_checked[0]


def test_a_loader_may_reuse_its_buffer_between_batches(tmp_path):
    def batches():
        buffer = np.zeros((1, 3), np.int64)
        for number in range(3):
            buffer[:] = number
            yield buffer[:, :-1], buffer[:, 1:]

    assert [first for *_, first in firsts(record_object(batches, tmp_path))] == [0, 1, 2]


def test_items_of_unequal_length_are_not_padded(tmp_path):
    items = [{"ids": [1, 2, 3]}, {"ids": [4, 5]}]
    recording = record_object(items, tmp_path, read=lambda item: {"input_ids": item["ids"]})
    first_epoch = [b.fields["input_ids"].tolist() for b in recording.batches() if not b.epoch]
    assert first_epoch == [[[1, 2, 3]], [[4, 5]]]


def test_a_copy_shares_large_arrays_and_nothing_else():
    large, small = np.zeros(2**22), np.zeros(4)
    copy = copier([large, small])()
    assert copy[0] is large and copy[1] is not small


def test_a_loader_that_cannot_be_copied_is_not_restored(tmp_path):
    loader = tokenwindow.Loader(tokenwindow.Windows(range(40), 4, 4), 2)
    loader.lock = threading.Lock()
    assert "resuming (it cannot be copied" in record_object(loader, tmp_path).not_checked[0]


@pytest.mark.parametrize(
    ("thing", "said"),
    [
        (7, "not a loader"),
        ([], "gave no batches"),
        ({"input_ids": [[1]]}, "one batch"),
        ({"train": [], "test": []}, "give the one that holds the rows"),
        (lambda path: [], "cannot be called .*'path'"),
        (["some text"], "a batch is a pair"),
        (lambda: (1 / 0 for _ in "a"), r"epoch 0: ZeroDivisionError.*test_driving.py, line"),
    ],
)
def test_what_is_no_loader_gets_one_line(tmp_path, thing, said):
    with pytest.raises(CannotRun, match=said):
        record_object(thing, tmp_path)


def test_each_rank_imports_the_whole_file(tmp_path, capfd):
    (tmp_path / "beside.py").write_text("START = 10")
    (tmp_path / "data.py").write_text(
        "import beside\n"
        "print('loading')\n"
        "beside.START += 10\n"
        "def make(rank, world_size):\n"
        "    return [([[beside.START + rank]], [[0]])]\n"
        "if __name__ == '__main__':\n"
        "    raise SystemExit(1)\n"
    )
    recording = record_file(f"{tmp_path}/data.py:make", tmp_path / "out")
    assert firsts(recording) == [(0, 0, 20), (0, 1, 20), (1, 0, 21), (1, 1, 21)]
    assert capfd.readouterr() == ("", "")
    assert not (tmp_path / "__pycache__").exists()


def test_ranks_are_processes_with_torchruns_variables(tmp_path):
    def make():
        yield batch(10 * int(os.environ["WORLD_SIZE"]) + int(os.environ["RANK"]))

    assert firsts(record_object(make, tmp_path, ranks=2)) == [(0, 0, 20), (1, 0, 21)]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import sys\nsys.exit(3)", r"importing data.py: it exited with 3 \(data.py, line 2\)"),
        ("import absent", r"ModuleNotFoundError: No module named 'absent' \(data.py, line 1\)"),
        ("x = (", r"SyntaxError: .*data.py, line 1"),
        ("import os\nos._exit(4)", r"ended its own process \(exit status 4\)"),
        ("other = 1", "data.py has no loader"),
    ],
)
def test_a_file_that_fails_gets_one_line(tmp_path, source, said):
    (tmp_path / "data.py").write_text(source)
    with pytest.raises(CannotRun, match=said):
        record_file(f"{tmp_path}/data.py:loader", tmp_path / "out")


def test_a_file_that_hangs_is_stopped(tmp_path):
    (tmp_path / "data.py").write_text("import time\ntime.sleep(600)")
    with pytest.raises(CannotRun, match=r"gave no batch for 0\.5 seconds"):
        record_file(f"{tmp_path}/data.py:loader", tmp_path / "out", timeout=0.5)
