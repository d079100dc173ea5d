"""A plain training script. Its argument says how it should go wrong or end."""

import atexit
import os
import sys
from pathlib import Path

import torch
from torch import nn
from torch.utils.data import DataLoader

how, rank = sys.argv[1], int(os.environ.get("RANK", 0))
model = nn.Sequential(nn.Embedding(50, 8), nn.Linear(8, 50))
if "RANK" in os.environ:
    torch.distributed.init_process_group("gloo")
    model = nn.parallel.DistributedDataParallel(model)
model = torch.compile(model) if how == "compiled" else model
Path(f"{rank}.pid").write_text(str(os.getpid()))


class Wrapper:
    def __init__(self, inner):
        self.inner = inner

    def __iter__(self):
        yield from self.inner


def loader(start, rows, **options):
    pairs = [
        (torch.arange(4) + start + row, torch.arange(1, 5) + start + row) for row in range(rows)
    ]
    return DataLoader(pairs, batch_size=2, **options)


def loss(inputs, targets):
    return nn.functional.cross_entropy(model(inputs).flatten(0, 1), targets.flatten())


def mean_loss(batches):
    with torch.no_grad():
        return sum(loss(*batch) for batch in batches)


def save():
    Path("saved").touch()


rows = 4 if rank and how.startswith("uneven") else 6
train_loader = loader(
    44 if how == "outside" else 1 + rank * 10, rows, num_workers=int(how == "compiled")
)
val_loader = Wrapper(loader(30, 2))
atexit.register(save)
try:
    for epoch in range(1 if how.startswith("uneven") else 2):
        for batch in train_loader:
            loss(*batch).backward()
        if not rank and how == "compiled":
            mean_loss(train_loader), mean_loss(val_loader), model(torch.tensor([[7, 8]]))
        if how == "crash":
            raise RuntimeError(f"no luck in epoch {epoch}")
    if how == "uneven-barrier":
        torch.distributed.barrier()
    if how == "short":
        torch.save(model.state_dict(), "saved")
finally:
    save()
