"""Shuffling: PyTorch's order, without PyTorch (S1 to S3)."""

from collections.abc import Iterator
from itertools import islice


def mt19937(seed: int) -> Iterator[int]:
    """The 32-bit Mersenne Twister of Matsumoto and Nishimura, seeded in the classic way."""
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
    draws = mt19937(seed)
    order = list(range(count))
    for i in range(count - 1):
        j = i + next(draws) % (count - i)
        order[i], order[j] = order[j], order[i]
    return order


def epoch_seed(seed: int, epoch: int) -> int:
    """A DataLoader takes four draws in each epoch, and shuffles with the fourth."""
    return next(islice(mt19937(seed), 4 * epoch + 3, None))
