"""Shuffling: PyTorch's order, without PyTorch (S1 to S3)."""

from collections.abc import Iterator
from itertools import islice


def mt19937(seed: int) -> Iterator[int]:
    """The 32-bit Mersenne Twister of Matsumoto and Nishimura, seeded in the classic way.

    >>> next(mt19937(5489))
    3499211612
    """
    state = [seed % 2**32]
    for i in range(1, 624):
        state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + i) % 2**32)

    while True:
        mixed = state[0] & 0x80000000 | state[1] & 0x7FFFFFFF
        word = state[397] ^ mixed >> 1 ^ (0x9908B0DF if mixed & 1 else 0)
        del state[0]
        state.append(word)

        word ^= word >> 11
        word ^= word << 7 & 0x9D2C5680
        word ^= word << 15 & 0xEFC60000
        yield word ^ word >> 18


def randperm(count: int, seed: int) -> list[int]:
    """Swap each place with itself or a later one, as `torch.randperm` does.

    >>> randperm(3, seed=5489)  # the draws leave 2 of 3, and 0 of 2: swap 0 with 2, and keep 1
    [2, 1, 0]
    """
    draws = mt19937(seed)
    order = list(range(count))
    for i in range(count - 1):
        j = i + next(draws) % (count - i)
        order[i], order[j] = order[j], order[i]
    return order


def epoch_seed(seed: int, epoch: int) -> int:
    """A DataLoader takes four draws in each epoch, and shuffles with the fourth.

    >>> randperm(6, epoch_seed(123, epoch=0))
    [0, 3, 2, 5, 4, 1]
    """
    return next(islice(mt19937(seed), 4 * epoch + 3, None))
