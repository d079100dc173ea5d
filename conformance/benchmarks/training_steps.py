"""Trains a small GPT, and writes a step's median processor time: python training_steps.py FILE N

Its sizes are those of nanoGPT's example for a laptop. Recording costs the same for each call of
PyTorch, so it adds the most to a small model.
"""

import sys
from pathlib import Path
from statistics import median
from time import process_time

import torch
from torch import Tensor, nn
from torch.nn import functional

VOCABULARY, WIDTH, HEADS, LAYERS, LENGTH, ROWS = 65, 128, 4, 4, 64, 12
tokens, positions = nn.Embedding(VOCABULARY, WIDTH), nn.Embedding(LENGTH, WIDTH)
head = nn.Linear(WIDTH, VOCABULARY)
blocks = [
    nn.Sequential(
        nn.LayerNorm(WIDTH),
        nn.Linear(WIDTH, 3 * WIDTH),
        nn.Linear(WIDTH, WIDTH),
        nn.LayerNorm(WIDTH),
        nn.Linear(WIDTH, 4 * WIDTH),
        nn.GELU(),
        nn.Linear(4 * WIDTH, WIDTH),
    )
    for _ in range(LAYERS)
]


def loss(inputs: Tensor, targets: Tensor) -> Tensor:
    x = tokens(inputs) + positions(torch.arange(LENGTH))
    for norm, to_heads, from_heads, *feed_forward in blocks:
        parts = to_heads(norm(x)).split(WIDTH, dim=2)
        q, k, v = (part.view(ROWS, LENGTH, HEADS, -1).transpose(1, 2) for part in parts)
        attended = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + from_heads(attended.transpose(1, 2).reshape(x.shape))
        x = x + nn.Sequential(*feed_forward)(x)
    return functional.cross_entropy(head(x).flatten(0, 1), targets.flatten())


optimizer = torch.optim.AdamW(nn.ModuleList([tokens, positions, *blocks, head]).parameters())
seconds = []
for _ in range(int(sys.argv[2])):
    start = process_time()
    rows = torch.randint(VOCABULARY, (ROWS, LENGTH + 1))
    optimizer.zero_grad()
    torch.autograd.backward(loss(rows[:, :-1], rows[:, 1:]))
    optimizer.step()
    seconds.append(process_time() - start)
Path(sys.argv[1]).write_text(str(median(seconds)))
