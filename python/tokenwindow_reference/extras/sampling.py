"""Two orders that go by steps, not epochs: nanoGPT's random starts and llm.c's blocks (S4, H5)."""

from collections.abc import Iterator

from ..checks import require, require_rank, require_sizes
from ..errors import TooLarge, TooShort
from ..shuffle import mt19937
from .split import MAX_DRAWS

MAX_COUNT = 2**48


def random_starts(count: int, batch_size: int, steps: int, seed: int) -> Iterator[list[int]]:
    require_sizes(count=count, batch_size=batch_size, steps=steps)
    require(int, seed=seed)
    if count > MAX_COUNT or batch_size > MAX_DRAWS:
        raise TooLarge(f"the limits are {MAX_COUNT} items and a batch of {MAX_DRAWS}")
    draws = mt19937(seed)
    return ([randint(draws, count) for _ in range(batch_size)] for _ in range(steps))


def randint(draws: Iterator[int], count: int) -> int:
    if count < 2**28:
        return next(draws) % count
    # With one draw, so large a count would favour the low indices.
    high, low = next(draws), next(draws)
    return (high * 2**32 + low) % count


def block_indices(
    count: int, batch_size: int, steps: int | None = None, rank: int = 0, world_size: int = 1
) -> Iterator[list[int]]:
    require_sizes(count=count, batch_size=batch_size)
    require_rank(rank, world_size)
    if steps is not None:
        require_sizes(steps=steps)
    steps_per_pass = count // (batch_size * world_size)
    if steps_per_pass == 0:
        raise TooShort(f"{count} rows are too few for {world_size} batches of {batch_size}")
    blocks = (rank + step % steps_per_pass * world_size for step in range(steps or steps_per_pass))
    return (list(range(block * batch_size, (block + 1) * batch_size)) for block in blocks)
