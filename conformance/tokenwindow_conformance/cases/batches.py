"""Cases for batches, shuffling, shards, and the whole way from text to batches."""

from itertools import product

from .draft import (
    ENCODINGS,
    END_OF_TEXT,
    MAX_EXACT,
    NOT_FLAGS,
    NOT_INTEGERS,
    NOT_SIZES,
    Cases,
    Draft,
    without_null,
)

SEEDS = (0, 1, 42, 2**16, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 2**32 + 123, MAX_EXACT)
NEGATIVE_SEEDS = (-1, -123, -(2**32) - 1, -MAX_EXACT)
PAST_SHUFFLE_LIMIT = 214_748_364

batches = Draft(
    "batches",
    count=10,
    batch_size=4,
    drop_last=False,
    seed=None,
    epoch=0,
    rank=None,
    world_size=None,
)


def cases() -> Cases:
    yield from _in_order()
    yield from _shuffled()
    yield from _sharded()
    yield from _refused()
    yield from _pipeline()


def _in_order() -> Cases:
    for count, size, drop in product(range(1, 9), range(1, 5), (False, True)):
        name = f"grid/n{count}-b{size}-{'drop' if drop else 'keep'}"
        why = "Only a short last batch is dropped, and only when asked."
        yield batches(
            name, "B2" if drop else "B1", why, count=count, batch_size=size, drop_last=drop
        )
    for size, drop in product((2**31, 2**32 + 2, MAX_EXACT), (False, True)):
        name = f"huge/b{size}-{'drop' if drop else 'keep'}"
        yield batches(
            name, "B2", "A batch size can pass the count.", batch_size=size, drop_last=drop
        )
    yield batches("epoch-without-seed", "B3", "Without a seed, epochs are alike.", epoch=3)
    yield batches("last-epoch", "X5", "The limit itself is allowed.", epoch=1_000_000)
    why = "Sizes past the small integers that a host keeps as shared objects."
    yield batches("large-full-batch", "B2", why, count=601, batch_size=300, drop_last=True)


def _shuffled() -> Cases:
    for count, seed in product(range(1, 7), (0, 1, 123)):
        why = "The shortest shuffles show the first and last swaps."
        yield batches(f"shuffle/n{count}-seed{seed}", "S2", why, count=count, seed=seed)
    for seed in SEEDS + NEGATIVE_SEEDS:
        why = "Any integer is a seed, 0 included, and its low 32 bits count."
        yield batches(f"shuffle/seed{seed}", "S1", why, seed=seed)
        yield batches(f"shuffle/seed{seed}-epoch1", "S3", why, seed=seed, epoch=1)
    for epoch in (1, 2, 3, 4, 10, 155, 156, 157, 256, 1000, 65536):
        why = "Each epoch takes four draws from one generator, which refills after 624."
        yield batches(f"shuffle/epoch{epoch}", "S3", why, seed=123, epoch=epoch)
    for count in (257, 624, 625, 626, 1300):
        why = "The generator refills its state after each 624 draws."
        yield batches(f"shuffle/n{count}", "S2", why, count=count, batch_size=100, seed=7)
    why = "The order is shuffled first, and its short last batch dropped afterwards."
    yield batches("shuffle/drop-last", "B2", why, seed=123, drop_last=True)
    yield batches("shuffle/drop-last-epoch2", "S3", why, seed=123, drop_last=True, epoch=2)
    yield batches("shuffle/batch-of-one", "S3", "Batching keeps the order.", seed=5, batch_size=1)


def _sharded() -> Cases:
    for count, world, seed in product((1, 2, 5, 6, 7), (1, 2, 3, 5), (None, 123)):
        for rank in range(world):
            yield batches(
                f"shard/n{count}-r{rank}of{world}-{'shuffled' if seed else 'in-order'}",
                "H2" if world > 1 else "H1",
                "The order is repeated from its start until every rank gets as many.",
                count=count,
                batch_size=2,
                seed=seed,
                rank=rank,
                world_size=world,
            )
    for seed, epoch in product((0, 123, -1, 2**31 - 1, 2**32 - 1, MAX_EXACT), (0, 1, 2, 10**6)):
        why = "With shards, the seed of an epoch is the seed plus the epoch."
        name = f"shard/seed{seed}-epoch{epoch}"
        yield batches(name, "H1", why, seed=seed, epoch=epoch, rank=1, world_size=2)
    for count, rank, seed in product((7, 11, 13), (0, 2), (None, 9)):
        yield batches(
            f"shard/drop-n{count}-r{rank}-{'shuffled' if seed else 'in-order'}",
            "H2",
            "drop_last affects batches, never shards.",
            count=count,
            batch_size=2,
            drop_last=True,
            seed=seed,
            rank=rank,
            world_size=3,
        )
    why = "One shard still uses the distributed order."
    yield batches("shard/alone-epoch1", "H1", why, seed=0, epoch=1, rank=0, world_size=1)
    yield batches(
        "shard/no-seed-epoch", "B3", "No seed, no shuffle.", epoch=2, rank=1, world_size=3
    )
    why = "The order is repeated as often as it takes."
    yield batches("shard/many-ranks", "H2", why, count=3, seed=1, rank=998, world_size=1000)


def _refused() -> Cases:
    yield from batches.invalid("X3", count=NOT_SIZES, batch_size=NOT_SIZES)
    yield from batches.invalid("X2", drop_last=NOT_FLAGS, seed=without_null(NOT_INTEGERS))
    yield from batches.invalid("B3", epoch={"negative": -1, **NOT_INTEGERS})
    shards = {
        "rank-alone": (0, None),
        "world-size-alone": (None, 2),
        "world-size-one-alone": (None, 1),
        "rank-at-world-size": (2, 2),
        "rank-above-world-size": (3, 2),
        "rank-one-of-one": (1, 1),
        "rank-negative": (-1, 2),
        **{f"rank-{kind}": (value, 8) for kind, value in without_null(NOT_INTEGERS).items()},
        **{f"world-size-{kind}": (0, value) for kind, value in without_null(NOT_SIZES).items()},
    }
    for name, (rank, world) in shards.items():
        why = "A rank is an integer from 0 to below world_size, and neither comes alone."
        yield batches(f"invalid/{name}", "H3", why, rank=rank, world_size=world)
    why = "A shuffle past the limit is refused before the work starts."
    yield batches("too-large/shuffle", "X5", why, count=PAST_SHUFFLE_LIMIT, seed=1)
    yield batches("too-large/shuffle-seed0", "X5", why, count=2**32 + 5, seed=0)
    yield batches("too-large/shard", "X5", why, count=2**40, seed=1, rank=0, world_size=2**30)
    why = "An epoch past the limit is refused, shuffled or not."
    yield batches("too-large/epoch", "X5", why, epoch=1_000_001)
    yield batches("too-large/epoch-shuffled", "X5", why, epoch=2**32, seed=1)
    why = "An invalid argument comes before too_large."
    yield batches("invalid/size-before-too-large", "X4", why, count=2**40, seed=1, batch_size=0)
    yield batches("invalid/rank-before-too-large", "X4", why, epoch=2**32, rank=2, world_size=2)


def _pipeline() -> Cases:
    text = f"The ferry left at 6:40,\r\nwe're told. 🦒{END_OF_TEXT} Nobody saw it come back.\n"
    pipeline = Draft(
        "pipeline",
        text=text,
        encoding="gpt2",
        max_length=3,
        stride=2,
        batch_size=5,
        drop_last=False,
        seed=None,
        epochs=1,
    )
    for seed, drop in product((None, 0, 123), (False, True)):
        name = f"{'in-order' if seed is None else f'seed{seed}'}-{'drop' if drop else 'keep'}"
        why = "Each pass over one loader is the next epoch."
        yield pipeline(name, "B4", why, seed=seed, drop_last=drop, epochs=3)
    for encoding in ENCODINGS[1:]:
        yield pipeline(f"{encoding}/in-order", "B4", "Wide IDs reach the batch.", encoding=encoding)
    yield pipeline("no-full-batch", "B2", "No batch is no error.", batch_size=99, drop_last=True)
    yield pipeline("too-short", "W4", "Short text is an error, not an empty loader.", text="a b")
    why = "Windows are made before batches, so their error comes first."
    yield pipeline("too-short-before-batch-size", "X4", why, text="a b", batch_size=0)
    yield pipeline("empty", "W4", "Empty text is too short.", text="")
    yield from pipeline.invalid("X3", batch_size={"zero": 0}, stride={"zero": 0})
