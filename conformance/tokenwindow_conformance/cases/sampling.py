"""Cases for random starts, blocks and unpadded shards."""

from itertools import product

from tokenwindow_reference.extras.sampling import MAX_COUNT

from .draft import Cases, Draft
from .resume import SETTINGS
from .rows import tokens

RANDOM = Draft("random_starts", count=1000, batch_size=3, steps=2, seed=1337)
BLOCKS = Draft(
    "blocks", tokens=tokens(18), max_length=2, batch_size=2, rank=0, world_size=2, steps=3
)
SHARDS = Draft("shards", **SETTINGS | {"rank": 0, "world_size": 3, "pad_shards": False}, epoch=0)


def cases() -> Cases:
    yield from _random_starts()
    yield from _blocks()
    yield from _shards()


def _random_starts() -> Cases:
    yield RANDOM("nanogpt", "S4", "One generator serves every step.")
    why = "From 2^28 items on, an index takes two draws, and all 64 bits count."
    for count in (2**28 - 1, 2**28, 2**28 + 1, 2**32 - 1, 9_035_582_198, MAX_COUNT - 1, MAX_COUNT):
        yield RANDOM(f"count-{count}", "S4", why, count=count, batch_size=5)


def _blocks() -> Cases:
    why = "A step needs a block for every rank, and one token more."
    for count, rank in product((8, 9, 16, 17), (0, 1)):
        yield BLOCKS(f"n{count}-r{rank}", "H5", why, tokens=tokens(count), rank=rank, steps=4)
    why = "A rank takes consecutive rows, not every other row."
    yield BLOCKS("one-rank", "H5", why, world_size=1, max_length=3)
    yield BLOCKS("three-ranks", "H5", why, world_size=3, rank=2, max_length=1)


def _shards() -> Cases:
    why = "Without padding, the ranks share every item exactly once."
    for seed, rank in product((None, 5), range(3)):
        name = f"{'in-order' if seed is None else 'shuffled'}/rank-{rank}"
        yield SHARDS(name, "H4", why, count=7, seed=seed, rank=rank, epoch=2)
    yield SHARDS("idle-rank", "H4", "A rank may get nothing.", count=2, rank=2)
    for rank in (0, 1):
        uneven = {"count": 7, "rank": rank, "world_size": 2, "drop_last": True}
        yield SHARDS(f"drop-last/rank-{rank}", "H4", "Ranks may differ in batches.", **uneven)
    yield SHARDS("padded", "H2", "Padding is still there to be had.", rank=2, pad_shards=True)
    yield SHARDS("no-shards", "H4", "Alone, it changes nothing.", rank=None, world_size=None)
