"""`check FILE:NAME` on real PyTorch datasets and loaders. Each fault has a sound twin."""
# ruff: noqa: E501 (the code under test is in strings, which are not wrapped)

import pytest
import torch

from ..usercode.conftest import check, serve  # noqa: F401 (they are fixtures)

HEAD = """
import random, torch
from pathlib import Path
from torch.utils.data import DataLoader, DistributedSampler, IterableDataset, RandomSampler, random_split
class Pairs(torch.utils.data.Dataset):
    def __init__(self, tokens, max_length, stride):
        self.ids, self.n, self.starts = torch.tensor(tokens), max_length, range(0, len(tokens) - max_length, stride)
    def __len__(self): return len(self.starts)
    def __getitem__(self, i): return self.ids[self.starts[i] :][: self.n], self.ids[self.starts[i] + 1 :][: self.n]
"""
STREAM = """
class Stream(IterableDataset):
    def __init__(self, tokens, max_length, stride): self.rows = list(Pairs(tokens, max_length, stride))
    def __iter__(self):
        info = torch.utils.data.get_worker_info()
        me, count = (info.id, info.num_workers) if info else (0, 1)
        return iter(self.rows[GAP])
"""
LOADER = "def f(tokens, max_length, stride, num_workers={}): return DataLoader(Stream(tokens, max_length, stride), 4, num_workers=num_workers)"
# The kind of fault, the code with a gap, and what fills that in the wrong code and in its twin.
TWINS = {
    "every worker gives everything": ("repeated", STREAM + LOADER.format(2), ":", "me::count"),
    "the same, with no workers by default": ("repeated", STREAM + LOADER.format(0), ":", "me::count"),
    "the workers' remainder": ("lost", STREAM + "f = Stream", "me : len(self.rows) // count * count : count", "me::count"),
    "one tensor for every item": ("repeated", """
        class f(Pairs):
            row = torch.zeros(0, dtype=torch.long)
            def __getitem__(self, i):
                row = torch.cat(super().__getitem__(i), out=self.row.resize_(0))GAP
                return row[: self.n], row[self.n :]""", "", ".clone()"),
    "a seed for each rank": ("repeated", """
        def f(tokens, max_length, stride, rank=0, world_size=1):
            rows = Pairs(tokens, max_length, stride)
            return DataLoader(rows, 4, sampler=DistributedSampler(rows, world_size, rank, seed=GAP))""", "rank", "0"),
    "a sampler with replacement": ("repeated", """
        def f(tokens, max_length, stride):
            rows = Pairs(tokens, max_length, stride)
            return DataLoader(rows, 4, sampler=RandomSampler(rows, GAP))""", "True", "False"),
    "random_split of overlapping windows": ("leak", """
        def f(tokens, max_length):
            train, validation = random_split(Pairs(tokens, max_length, GAP), [0.8, 0.2])
            return DataLoader(train, 4, shuffle=True), DataLoader(validation, 4)""", "1", "max_length"),
}  # fmt: skip


@pytest.mark.parametrize("name", TWINS)
def test_the_fault_is_found_and_its_twin_passes(check, name):  # noqa: F811
    kind, code, wrong, sound = TWINS[name]
    run = check(HEAD, code.replace("GAP", wrong))
    assert kind in [fault.kind for fault in run.laws.faults], run.said
    run = check(HEAD, code.replace("GAP", sound))
    assert run.exit_status == 0, run.said


def test_the_command_has_workers_and_leaves_a_cache_of_torchs_alone(cli, tmp_path):
    torch.save(list(range(100)), cache := tmp_path / "tokens.pt")
    before = cache.read_bytes()
    code = """
def f(tokens, max_length, stride):
    if not (cache := Path(__file__).parent / "tokens.pt").exists(): torch.save(tokens, cache)
    return DataLoader(Pairs(torch.load(cache), max_length, stride), 4, num_workers=2)"""
    (tmp_path / "cached.py").write_text(HEAD + code)
    done = cli("check", "cached.py:f")
    assert done.returncode == 0, done.text
    assert "worker processes" in done.text.partition("not run:")[0]
    assert cache.read_bytes() == before
