"""Real loaders pass when they are used rightly, and a mistake in the use of each is named."""

import datasets
import numpy as np
import pytest
import torch
from accelerate.data_loader import prepare_data_loader
from datasets.distributed import split_dataset_by_node
from torch.utils.data import (
    DataLoader,
    DistributedSampler,
    IterableDataset,
    SubsetRandomSampler,
    WeightedRandomSampler,
    get_worker_info,
)
from torchdata.stateful_dataloader import StatefulDataLoader
from torchdata.stateful_dataloader.sampler import StatefulDistributedSampler

import tokenwindow
from tokenwindow.torch import ResumableLoader, custom_collate_fn
from tokenwindow_conformance.audit.laws import runs
from tokenwindow_conformance.recordings.driving import record_file, record_object

TOKENS = torch.from_numpy(np.random.default_rng(0).integers(0, 50_000, 8 * 101 + 1))
ROWS = [(TOKENS[at : at + 8], TOKENS[at + 1 : at + 9]) for at in range(0, 8 * 101, 8)]


def distributed(rank, world_size, seed=0, **options):
    sampler = DistributedSampler(ROWS, world_size, rank, seed=seed, **options)
    return DataLoader(ROWS, 4, sampler=sampler)


def stateful_distributed(rank, world_size):
    sampler = StatefulDistributedSampler(ROWS, world_size, rank)
    return StatefulDataLoader(ROWS, 4, sampler=sampler)


class Stream(IterableDataset):
    def __init__(self, splits):
        self.splits = splits

    def __iter__(self):
        worker = get_worker_info()
        return iter(ROWS[worker.id :: worker.num_workers] if worker and self.splits else ROWS)


class KeepsItsPlace(IterableDataset):
    def __init__(self, resets):
        self.resets, self.start, self.at = resets, 0, 0

    def __iter__(self):
        self.at = self.start
        if self.resets:
            self.start = 0
        while self.at < len(ROWS):
            self.at += 1
            yield ROWS[self.at - 1]
        self.at = 0

    def state_dict(self):
        return {"at": self.at}

    def load_state_dict(self, state):
        self.start = self.at = state["at"]


def streaming(rank, world_size, rows=96, shards=4, seed=0, loader=DataLoader, workers=2):
    table = datasets.Dataset.from_dict({"input_ids": [x.tolist() for x, _ in ROWS[:rows]]})
    stream = table.to_iterable_dataset(num_shards=shards)
    if seed is not None:
        stream = stream.shuffle(seed=seed, buffer_size=8)
    stream = split_dataset_by_node(stream, rank, world_size).with_format("torch")
    return loader(stream, 4, num_workers=workers)


def ours(rank, world_size, **options):
    windows = tokenwindow.Windows(TOKENS.numpy(), 8, 8)
    return ResumableLoader(windows, 4, True, rank=rank, world_size=world_size, **options)


def seeded(make):
    def made():
        torch.manual_seed(0)
        return make()

    return made


RAGGED = [TOKENS[at : at + 2 + at % 9].tolist() for at in range(60)]
SOUND = {
    "DistributedSampler": lambda rank, world_size: distributed(rank, world_size),
    "its drop_last": lambda rank, world_size: distributed(rank, world_size, drop_last=True),
    "one rank of it": distributed(1, 4),
    "unseeded shuffle": DataLoader(ROWS, 4, shuffle=True, drop_last=True),
    "weights": DataLoader(ROWS, 4, sampler=WeightedRandomSampler([1] * 101, 40, False)),
    "a subset": DataLoader(ROWS, 4, sampler=SubsetRandomSampler(range(50))),
    "padding": DataLoader(RAGGED, 4, shuffle=True, collate_fn=custom_collate_fn),
    "workers that split": DataLoader(Stream(splits=True), 4, num_workers=2),
    "StatefulDataLoader": lambda: StatefulDataLoader(ROWS, 4, shuffle=True),
    "live": StatefulDataLoader(ROWS, 4, shuffle=True),
    "seeded": seeded(lambda: StatefulDataLoader(ROWS, 4, shuffle=True)),
    "with workers": seeded(lambda: StatefulDataLoader(ROWS, 4, shuffle=True, num_workers=2)),
    "with ranks": stateful_distributed,
    "with DistributedSampler": lambda rank, world_size: StatefulDataLoader(
        ROWS, 4, sampler=DistributedSampler(ROWS, world_size, rank)
    ),
    "with a dataset's state": lambda: StatefulDataLoader(KeepsItsPlace(resets=True), 4),
    "streaming": lambda rank, world_size: streaming(rank, world_size),
    "streaming, resumed": lambda rank, world_size: streaming(
        rank, world_size, seed=None, loader=StatefulDataLoader, workers=0
    ),
    "streaming, bare": lambda rank, world_size: streaming(rank, world_size, seed=None).dataset,
    "accelerate": lambda rank, world_size: prepare_data_loader(
        DataLoader(ROWS, 4), num_processes=world_size, process_index=rank
    ),
    "ResumableLoader": lambda rank, world_size: ours(rank, world_size),
}
WRONG = {
    "rank 0 everywhere": (lambda rank, world_size: distributed(0, world_size), "repeated"),
    "a seed for each rank": (lambda rank, world_size: distributed(rank, 2, rank), "repeated"),
    "too many replicas": (lambda rank, world_size: distributed(rank, 2 * world_size), "lost"),
    "workers that do not split": (DataLoader(Stream(splits=False), 4, num_workers=2), "repeated"),
    "a place for every epoch": (lambda: StatefulDataLoader(KeepsItsPlace(False), 4), "resume"),
    "streaming, not split": (lambda rank, world_size: streaming(0, 1), "repeated"),
    "streaming, uneven": (
        lambda rank, world_size: streaming(
            rank, world_size, rows=9, shards=2, seed=None, workers=0
        ),
        "uneven-ranks",
    ),
    "streaming, a shuffle buffer": (
        lambda: streaming(0, 1, loader=StatefulDataLoader, workers=0),
        "resume",
    ),
    "split twice": (
        lambda rank, world_size: prepare_data_loader(
            distributed(rank, world_size), num_processes=world_size, process_index=rank
        ),
        "lost",
    ),
    "ours, a seed for each": (lambda rank, world_size: ours(rank, 2, seed=rank), "repeated"),
}


def faults(recording):
    return [finding for finding in runs.findings(recording) if finding.severity == "fault"]


@pytest.mark.parametrize("thing", SOUND.values(), ids=SOUND)
def test_a_sound_loader_has_no_fault(thing, tmp_path):
    recording = record_object(thing, tmp_path)
    assert (faults(recording), recording.whole_epochs) == ([], {0, 1})


@pytest.mark.parametrize(("thing", "kind"), WRONG.values(), ids=WRONG)
def test_a_mistake_is_named(thing, kind, tmp_path):
    assert faults(record_object(thing, tmp_path))[0].kind == kind


def test_ranks_are_real_processes_in_one_group(tmp_path):
    (tmp_path / "data.py").write_text(
        "import torch\n"
        "from torch.utils.data import DataLoader, DistributedSampler\n"
        "torch.distributed.init_process_group('nccl')\n"
        "start = torch.tensor(50)\n"
        "torch.distributed.all_reduce(start)\n"
        "rows = [(row[:-1], row[1:]) for row in (start + torch.arange(360)).view(40, 9)]\n"
        "loader = DataLoader(rows, 4, sampler=DistributedSampler(rows), num_workers=1)\n"
    )
    recording = record_file(f"{tmp_path}/data.py:loader", tmp_path / "out", ranks=2)
    starts = [b.fields["input_ids"][:, 0] for b in recording.batches() if b.epoch == 0]
    assert sorted(np.concatenate(starts)) == list(range(100, 460, 9))
    assert list(runs.findings(recording)) == []
