"""Masks, padding, shards and resuming, under PyTorch's DataLoader and under accelerate."""

import json
import os
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from torch.utils.data import ConcatDataset, DataLoader, Subset
from torchdata.stateful_dataloader import StatefulDataLoader
from torchdata.stateful_dataloader.sampler import StatefulDistributedSampler
from transformers import AutoTokenizer

import tokenwindow as tw
from tokenwindow.torch import InstructionDataset, ResumableLoader, custom_collate_fn

ENTRIES = [{"instruction": "Count. " * n, "output": " ".join("a" * n)} for n in range(1, 6)]
VOCABULARY = tw.Vocabulary({"<bos>": 0, "A": 1, "<eos>": 7})
DATASETS = {
    "masked": tw.Instructions(ENTRIES, "gpt2", mask_prompt=True),
    "cut": tw.Instructions(ENTRIES, tw.as_tokenizer("gpt2", 7), max_length=36, ignore_index=-1),
    "short rows": tw.Rows(range(17), 3, 3, tail="short", pad_id=9),
    "sequences": tw.Sequences([[1], [], [1, 1, 1]], VOCABULARY),
}
LOADERS = {
    "DataLoader": DataLoader,
    "ResumableLoader": ResumableLoader,
    "a worker": partial(DataLoader, num_workers=1),
    "a subset": lambda rows, *size, **rest: DataLoader(
        Subset(rows, range(len(rows))), *size, **rest
    ),
}


def listed(loader):
    return [np.array(batch).tolist() for batch in loader]


@pytest.mark.parametrize("collate_fn", [None, custom_collate_fn, tw.collate])
@pytest.mark.parametrize("loader", LOADERS)
@pytest.mark.parametrize("name", DATASETS)
def test_pytorch_gives_the_batches_of_our_loader(name, loader, collate_fn):
    theirs = LOADERS[loader](DATASETS[name], 2, collate_fn=collate_fn)
    assert listed(theirs) == listed(tw.Loader(DATASETS[name], 2))


@pytest.mark.parametrize("name", ["masked", "cut"])
def test_entries_that_are_fetched_one_by_one_keep_their_mask(name):
    theirs = DataLoader(ConcatDataset([DATASETS[name]]), 2, collate_fn=custom_collate_fn)
    assert listed(theirs) == listed(tw.Loader(DATASETS[name], 2))


def test_a_subclass_keeps_its_own_items():
    class Named(tw.Rows):
        def __getitem__(self, index):
            return {"input_ids": super().__getitem__(index)[0]}

    [batch] = DataLoader(Named(range(5), 2, 2), 2)
    assert batch["input_ids"].tolist() == [[0, 1], [2, 3]]


def test_the_books_file_at_a_length_that_cuts_responses_off(third_party):
    entries = json.loads(third_party("instruction-data"))
    with pytest.raises(tw.InvalidArgument, match="331 of 1,100"):
        tw.Instructions(entries, "gpt2", 48, mask_prompt=True)
    dataset = tw.Instructions(entries, "gpt2", 48, mask_prompt=True, unscored="drop")
    [(_, targets)] = DataLoader(dataset, 1100)
    assert (targets != -100).any(dim=1).tolist() == [True] * (1100 - 331)


def test_the_tutorials_dataset_refuses_a_marker_as_the_book_does():
    entries = [{"instruction": "a<|endoftext|>", "output": "b"}]
    with pytest.raises(tw.SpecialToken, match="entry 1"):
        InstructionDataset(entries, tw.Tokenizer())
    for special, ends in (("allow", 1), ("ordinary", 0)):
        assert InstructionDataset(entries, tw.Tokenizer(), special)[0].count(50256) == ends


def test_an_entry_is_what_roberta_makes_of_its_text():
    roberta = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    whole = roberta.encode(tw.format_entry(ENTRIES[0]))
    [inputs], [targets] = tw.Instructions(ENTRIES, roberta).batch([0])
    assert (inputs.tolist(), targets.tolist()) == (whole[:-1], whole[1:])
    assert tw.Instructions(ENTRIES, roberta, start_tokens=[])[0] == whole[1:-1]


@pytest.mark.filterwarnings("ignore:'set_vital' is deprecated")
def test_setting_the_epoch_after_restoring_is_as_in_torchdata():
    windows = tw.Windows(range(21), 1, 1)

    def ours():
        loader = ResumableLoader(windows, 2, shuffle=True, rank=1, world_size=2)
        return loader, loader

    def theirs():
        sampler = StatefulDistributedSampler(windows, num_replicas=2, rank=1)
        return StatefulDataLoader(windows, 2, sampler=sampler), sampler

    def rest_of_the_epoch(make):
        (stopped, sampler), (resumed, new_sampler) = make(), make()
        sampler.set_epoch(1)
        next(iter(stopped))
        resumed.load_state_dict(stopped.state_dict())
        new_sampler.set_epoch(1)
        return listed(resumed)

    assert len(rest_of_the_epoch(ours)) == 4
    assert rest_of_the_epoch(ours) == rest_of_the_epoch(theirs)


def test_two_processes_under_accelerate(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launch += ["--master-addr=127.0.0.1", f"--master-port={port}"]
    subprocess.run(
        [*launch, Path(__file__).with_name("accelerated.py")],
        cwd=tmp_path,
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"},
        timeout=600,
        check=True,
    )
    ranks = [json.loads((tmp_path / f"{rank}.json").read_text()) for rank in (0, 1)]
    for seen in ranks:
        assert (seen["refused"], seen["whole"]) == (["plain", "resumable"], list(range(12)))
        assert (len(seen["resumed"]), seen["resumed"]) == (4, seen["after"])
    assert sorted(row for seen in ranks for row in seen["before"] + seen["after"]) == [*range(12)]
    responses = [[*tw.Tokenizer().encode(entry["output"]), 50256] for entry in ENTRIES[:4]]
    for first, second in zip(*(seen["masked"] for seen in ranks), strict=True):
        assert sorted(first + second, key=len) == responses
    assert [seen["short"] for seen in ranks] == [[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10]]]
