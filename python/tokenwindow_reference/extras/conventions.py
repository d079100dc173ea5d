"""Conventions: a well-known project's rows, in that project's order (K3)."""

from collections.abc import Iterator
from itertools import islice

from ..batches import Batches
from ..checks import require, require_choice, require_rank, require_sizes
from ..errors import InvalidArgument
from ..tables import CONVENTIONS
from ..windows import Batch
from .rows import Rows
from .sampling import block_indices, random_starts


def convention_batches(
    name: str,
    tokens: list[int],
    max_length: int,
    batch_size: int,
    stride: int | None = None,
    steps: int | None = None,
    seed: int = 0,
    rank: int = 0,
    world_size: int = 1,
    end_of_text: int = 50256,
) -> Iterator[Batch]:
    require_choice(tuple(CONVENTIONS), convention=name)
    require_sizes(batch_size=batch_size)
    require(int, seed=seed)
    require_rank(rank, world_size)
    order = CONVENTIONS[name]["order"]
    if steps is not None:
        require_sizes(steps=steps)
    elif order == "random":
        raise InvalidArgument(f"{name} draws its rows at random, so say for how many steps")

    rows = Rows.from_convention(name, tokens, max_length, stride, end_of_text)
    if order == "random" and steps:
        return map(rows.batch, random_starts(len(rows), batch_size, steps, seed + rank))
    if order == "blocks":
        return map(rows.batch, block_indices(len(rows), batch_size, steps, rank, world_size))
    one_pass = Batches(len(rows), batch_size, rank=rank, world_size=world_size, pad_shards=False)
    return map(rows.batch, islice(one_pass, steps))
