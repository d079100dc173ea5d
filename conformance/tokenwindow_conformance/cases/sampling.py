"""Cases for random starts, blocks and unpadded shards."""

from itertools import product

from tokenwindow_reference.extras.sampling import MAX_COUNT
from tokenwindow_reference.extras.split import MAX_DRAWS

from .draft import MAX_EXACT, Cases, Draft, pinned
from .resume import SETTINGS
from .rows import BAD_SIZE, WIDE_IDS, tokens
from .texts import STORIES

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
    why = "Every index can come, and can come twice."
    for count in (1, 2, 3):
        yield RANDOM(f"count-{count}", "S4", why, count=count, batch_size=8)
    why = "From 2^28 items on, an index takes two draws, and all 64 bits count."
    for count in (2**28 - 1, 2**28, 2**28 + 1, 2**32 - 1, 9_035_582_198, MAX_COUNT - 1, MAX_COUNT):
        yield RANDOM(f"count-{count}", "S4", why, count=count, batch_size=5)
    for seed in (0, -1, 2**32 + 1337, MAX_EXACT):
        yield RANDOM(f"seed-{seed}", "S1", "A seed is taken modulo 2^32.", seed=seed)
    why = "Input past a limit is refused."
    yield RANDOM("too-many-items", "X5", why, count=MAX_COUNT + 1)
    yield RANDOM("too-large-a-batch", "X5", why, batch_size=MAX_DRAWS + 1)
    yield from RANDOM.invalid("X3", count=BAD_SIZE, batch_size=BAD_SIZE, steps=BAD_SIZE)
    yield from RANDOM.invalid("X2", seed={"null": None, "fraction": 1.5})


def _blocks() -> Cases:
    why = "A step needs a block for every rank, and one token more."
    for count, rank in product((8, 9, 16, 17, 21, 25), (0, 1)):
        yield BLOCKS(f"n{count}-r{rank}", "H5", why, tokens=tokens(count), rank=rank, steps=4)
    for count in (5, 8, 9, 12, 13):
        yield BLOCKS(f"n{count}-alone", "H5", why, tokens=tokens(count), world_size=1, steps=4)
    why = "Any 32-bit ID passes through unchanged."
    yield BLOCKS("wide-ids", "W5", why, tokens=WIDE_IDS, world_size=1)
    why = "A rank takes consecutive rows, not every other row."
    yield BLOCKS("one-rank", "H5", why, world_size=1, max_length=3)
    yield BLOCKS("three-ranks", "H5", why, world_size=3, rank=2, max_length=1)
    yield BLOCKS("huge-world", "H5", "A huge world is too many.", world_size=MAX_EXACT)
    yield BLOCKS("huge-batch", "H5", "A huge batch is too many.", batch_size=MAX_EXACT)
    ranks = {"negative": -1, "equals-world-size": 2, "null": None}
    yield from BLOCKS.invalid("H5", rank=ranks, world_size={"null": None})
    yield from BLOCKS.invalid("X3", batch_size=BAD_SIZE, steps=BAD_SIZE)
    for story in STORIES:
        stream = {"tokens": {"$tokens": f"{story}.gpt2"}, "max_length": 64, "batch_size": 4}
        yield pinned(
            BLOCKS(story, "H5", "More than a pass of the story.", **stream, rank=1, steps=30)
        )


def _shards() -> Cases:
    why = "Without padding, the ranks share every item exactly once."
    for seed, rank in product((None, 5), range(3)):
        name = f"{'in-order' if seed is None else 'shuffled'}/rank-{rank}"
        yield SHARDS(name, "H4", why, count=7, seed=seed, rank=rank, epoch=2)
    for seed in (0, -1, 2**32 + 5):
        yield SHARDS(f"seed-{seed}", "S1", "A seed is taken modulo 2^32.", count=7, seed=seed)
    yield SHARDS("exact", "H4", why, count=6, rank=2)
    yield SHARDS("idle-rank", "H4", "A rank may get nothing.", count=2, rank=2)
    yield SHARDS("drop-last", "H4", "Only the short batch goes.", count=10, rank=1, drop_last=True)
    for rank in (0, 1):
        uneven = {"count": 7, "rank": rank, "world_size": 2, "drop_last": True}
        yield SHARDS(f"drop-last/rank-{rank}", "H4", "Ranks may differ in batches.", **uneven)
    yield SHARDS("padded", "H2", "Padding is still there to be had.", rank=2, pad_shards=True)
    yield SHARDS("no-shards", "H4", "Alone, it changes nothing.", rank=None, world_size=None)
    yield from SHARDS.invalid("X2", pad_shards={"zero": 0, "null": None})
