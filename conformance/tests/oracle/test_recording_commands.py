"""Real training commands and Trainers, recorded."""

import copy
import runpy
import sys
from pathlib import Path

import psutil
import pytest
import torch

from tokenwindow_conformance.recordings.command import record_command
from tokenwindow_conformance.recordings.reading import open_recording
from tokenwindow_conformance.recordings.trainer import write_trainer
from tokenwindow_conformance.recordings.writing import Writer, new_recording

LOOP, TUNING = (str(Path(__file__).with_name(n)) for n in ("training_loop.py", "fine_tuning.py"))
TWO_RANKS = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
PLAIN_ROWS = {((2, 3, 4, 1), (3, 4, 1, -100)), ((5, 6, 1), (6, 1, -100))}
COMPLETION_ROWS = {((2, 3, 4, 5, 1), (-100, 4, 5, 1, -100)), ((6, 7, 1), (7, 1, -100))}


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*argv, steps=20):
        recording = record_command(argv, tmp_path / "recording", steps)
        pids = [int(file.read_text()) for file in tmp_path.glob("*.pid")]
        alive = [psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)]
        assert all(p.status() == psutil.STATUS_ZOMBIE for p in psutil.wait_procs(alive, 2)[1])
        return recording

    return run


def starts(recording, split="train"):
    batches = (batch for batch in recording.batches() if batch.split == split)
    return [(b.rank, b.epoch, int(b.fields["input_ids"][0, 0])) for b in batches]


def unpadded_rows(recording):
    rows = set()
    for batch in recording.batches():
        if batch.split == "train":
            keys = ("input_ids", "targets", "attention_mask")
            for ids, targets, mask in zip(*map(batch.fields.get, keys), strict=True):
                assert (targets[mask == 0] == -100).all()
                rows.add((tuple(ids[mask == 1].tolist()), tuple(targets[mask == 1].tolist())))
    return rows


def test_a_loop_is_stopped_before_it_saves(record):
    recording = record(sys.executable, LOOP, "compiled", steps=4)
    assert starts(recording) == [(0, 0, 1), (0, 0, 3), (0, 0, 5), (0, 1, 1)]
    assert starts(recording, "no-gradients") == starts(recording)[:3]
    assert starts(recording, "validation") == [(0, 0, 30)]
    for batch in recording.batches():
        assert batch.loss_seen and (batch.fields["targets"] == batch.fields["input_ids"] + 1).all()
    assert (recording.whole_epochs, recording.finished_ranks) == ({0}, set())
    assert (recording.embedding_size, recording.failure) == (50, None)
    assert not Path("saved").exists()


def test_a_short_run_is_stopped_at_its_save(record):
    recording = record(sys.executable, LOOP, "short")
    assert (len(starts(recording)), recording.whole_epochs) == (6, {0, 1})
    assert not Path("saved").exists()


def test_a_crash_is_kept_as_a_failure(record):
    recording = record(sys.executable, LOOP, "crash")
    assert "after 3 steps, it failed with RuntimeError: no luck" in recording.failure


def test_the_batch_that_is_out_of_range_is_recorded(record):
    _, last = record(sys.executable, LOOP, "outside").batches()
    assert max(rows.max() for rows in last.fields.values()) >= 50


def test_stopped_ranks_are_not_finished(record):
    recording = record(*TWO_RANKS, LOOP, "even", steps=2)
    assert starts(recording) == [(0, 0, 1), (0, 0, 3), (1, 0, 11), (1, 0, 13)]
    assert (recording.ranks, recording.finished_ranks) == (2, set())
    assert not Path("saved").exists()


@pytest.mark.parametrize("how", ["uneven", "uneven-barrier"])
def test_a_rank_that_runs_out_is_finished(record, how):
    recording = record(*TWO_RANKS, LOOP, how)
    assert [rank for rank, _, _ in starts(recording)] == [0, 0, 0, 1, 1]
    assert 1 in recording.finished_ranks


def test_a_trainer_that_ends_early_saves_nothing(record):
    recording = record(sys.executable, TUNING, "plain")
    assert unpadded_rows(recording) == PLAIN_ROWS
    assert (recording.whole_epochs, recording.finished_ranks) == ({0, 1}, {0})
    assert starts(recording, "validation") == [(0, 0, 8)]
    assert (recording.tokenizer / "tokenizer.json").exists()
    assert not list(Path().glob("out/*"))


def test_a_fused_loss_is_seen_under_accelerate(record):
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--cpu", "--num_processes=1"]
    recording = record(*launch, TUNING, "completions", steps=2)
    assert unpadded_rows(recording) == COMPLETION_ROWS
    assert (len(starts(recording)), recording.not_checked) == (2, [])


@pytest.mark.parametrize(
    ("name", "settings", "rows"),
    [
        ("plain", {}, PLAIN_ROWS),
        ("plain", {"label_smoothing_factor": 0.1}, PLAIN_ROWS),
        ("completions", {}, COMPLETION_ROWS),
    ],
)
def test_a_live_trainer_is_left_as_it_was(tmp_path, name, settings, rows):
    trainer = runpy.run_path(TUNING)[name](str(tmp_path / "out"), **settings)
    trainer.model.eval()

    def state():
        weights = [(p.tolist(), p.grad) for p in trainer.model.parameters()]
        counts = {k: v for k, v in vars(trainer).items() if isinstance(v, int | dict)}
        loaders = (
            len(trainer.accelerator._dataloaders),
            trainer.accelerator.gradient_state.in_dataloader,
        )
        random = torch.get_rng_state().tolist()
        return (
            weights,
            copy.deepcopy(counts),
            repr(trainer.state),
            trainer.model.training,
            loaders,
            random,
        )

    before, folder = state(), tmp_path / "recording"
    with new_recording(folder, name):
        write_trainer(trainer, Writer(folder))
    assert state() == before
    recording = open_recording(folder)
    assert unpadded_rows(recording) == rows
    assert (recording.whole_epochs, len(starts(recording, "validation"))) == ({0}, 1)
    assert not list(tmp_path.glob("out/*"))
