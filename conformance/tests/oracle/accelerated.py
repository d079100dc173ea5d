"""One process of a run under accelerate. It writes what each kind of loader gave it."""

import json
from itertools import islice
from pathlib import Path

from accelerate import Accelerator
from torch.utils.data import DataLoader

import tokenwindow as tw
from tokenwindow.torch import ResumableLoader

windows = tw.Windows(range(13), 1, 1)
unranked = {"plain": tw.Loader(windows, 2), "resumable": ResumableLoader(windows, 2)}
accelerator = Accelerator(cpu=True)
shard = {"rank": accelerator.process_index, "world_size": accelerator.num_processes}


def rows(batches):
    return [row for inputs, _ in batches for row in inputs.flatten().tolist()]


def scored(loader):
    return [
        row[row != -100].tolist() for _, targets in accelerator.prepare(loader) for row in targets
    ]


seen = {"refused": []}
for name, loader in unranked.items():
    try:
        iter(accelerator.prepare(loader))
    except tw.InvalidArgument:
        seen["refused"].append(name)
seen["whole"] = rows(accelerator.prepare(ResumableLoader(windows, 2, shard=False)))

loader = accelerator.prepare(ResumableLoader(windows, 2, shuffle=True, num_workers=1, **shard))
accelerator.register_for_checkpointing(loader)
loader.set_epoch(1)
batches = iter(loader)
seen["before"] = rows(islice(batches, 1))
accelerator.save_state("checkpoint")
accelerator.wait_for_everyone()
seen["after"] = rows(batches)
accelerator.load_state("checkpoint")
loader.set_epoch(1)
seen["resumed"] = rows(loader)

entries = [{"instruction": "Count. " * n, "output": " ".join("a" * n)} for n in range(1, 5)]
masked = tw.Instructions(entries, "gpt2", mask_prompt=True)
seen["masked"] = [scored(DataLoader(masked, 2)), scored(ResumableLoader(masked, 2, **shard))]
seen["short"] = scored(DataLoader(tw.Rows(range(11), 3, 3, tail="short"), 2))

Path(f"{accelerator.process_index}.json").write_text(json.dumps(seen))
accelerator.end_training()
