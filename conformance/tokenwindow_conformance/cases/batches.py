"""Cases for batches, shuffling, shards, and the whole way from text to batches."""

from itertools import product

from ..protocol.arguments.values import END_OF_TEXT, MAX_EXACT
from .draft import ENCODINGS, Cases, Draft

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
    yield from _pipeline()


def _in_order() -> Cases:
    for count, size, drop in product(range(1, 7), range(1, 4), (False, True)):
        name = f"grid/n{count}-b{size}-{'drop' if drop else 'keep'}"
        why = "Only a short last batch is dropped, and only when asked."
        yield batches(
            name, "B2" if drop else "B1", why, count=count, batch_size=size, drop_last=drop
        )
    yield batches("epoch-without-seed", "B3", "Without a seed, epochs are alike.", epoch=3)
    yield batches("last-epoch", "X5", "The limit itself is allowed.", epoch=1_000_000)


def _shuffled() -> Cases:
    for count, seed in product(range(1, 7), (0, 1, 123)):
        why = "The shortest shuffles show the first and last swaps."
        yield batches(f"shuffle/n{count}-seed{seed}", "S2", why, count=count, seed=seed)
    for seed in (0, 42, -1, 2**32 + 123):
        why = "Any integer is a seed, 0 included, and its low 32 bits count."
        yield batches(f"shuffle/seed{seed}", "S1", why, seed=seed)
    for epoch in (1, 2, 156):
        why = "Each epoch takes four draws from one generator, which refills after 624."
        yield batches(f"shuffle/epoch{epoch}", "S3", why, seed=123, epoch=epoch)
    for count in (625, 626, 1300):
        why = "The generator refills its state after each 624 draws."
        yield batches(f"shuffle/n{count}", "S2", why, count=count, batch_size=100, seed=7)
    why = "The order is shuffled first, and its short last batch dropped afterwards."
    yield batches("shuffle/drop-last", "B2", why, seed=123, drop_last=True)
    yield batches("shuffle/drop-last-epoch2", "S3", why, seed=123, drop_last=True, epoch=2)
    yield batches("shuffle/batch-of-one", "S3", "Batching keeps the order.", seed=5, batch_size=1)


def _sharded() -> Cases:
    for count, world, seed in product((2, 7), (1, 3, 5), (None, 123)):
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
    for seed, epoch in product((123, 2**32 - 1, MAX_EXACT), (1, 2, 10**6)):
        why = "With shards, the seed of an epoch is the seed plus the epoch."
        name = f"shard/seed{seed}-epoch{epoch}"
        yield batches(name, "H1", why, seed=seed, epoch=epoch, rank=1, world_size=2)
    for count, rank, seed in product((7, 13), (0, 2), (None, 9)):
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
