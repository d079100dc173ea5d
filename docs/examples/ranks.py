"""Each rank reads its shard of one token file: torchrun --nproc-per-node 2 ranks.py train.bin"""

import sys

import torch
from torch import distributed

from tokenwindow import Loader, TokenFile, Windows

distributed.init_process_group("gloo")
rank, world_size = distributed.get_rank(), distributed.get_world_size()
windows = Windows(TokenFile(sys.argv[1]), max_length=4, stride=4)
loader = Loader(windows, batch_size=8, shuffle=True, seed=123, rank=rank, world_size=world_size)

for _epoch in range(2):
    # A training step would go here. This only notes each window's first ID.
    seen = torch.cat([torch.from_numpy(inputs)[:, 0] for inputs, _targets in loader])
    shards = [torch.empty_like(seen) for _ in range(world_size)]
    distributed.all_gather(shards, seen)
    if rank == 0:
        print([shard.tolist() for shard in shards])

distributed.destroy_process_group()
