"""Cases for each convention by name, on a few tokens and on both stories."""

from itertools import product

from tokenwindow_reference.tables import CONVENTIONS

from .draft import Cases, Draft, pinned
from .rows import BAD_ID, BAD_SIZE, WIDE_IDS, tokens
from .texts import STORIES

CONVENTION = Draft(
    "convention",
    name="book",
    tokens=tokens(14),
    max_length=3,
    batch_size=2,
    stride=None,
    steps=None,
    seed=1337,
    rank=0,
    world_size=1,
    end_of_text=50256,
)


def cases() -> Cases:
    for name, row in CONVENTIONS.items():
        chosen = {"name": name, "steps": 3 if row["order"] == "random" else None}
        yield CONVENTION(f"{name}/usual", "K1", row["summary"], **chosen)
        for stride in (2, 3, 4):
            why = "A convention fixes its stride, or takes the caller's."
            yield CONVENTION(f"{name}/stride-{stride}", "K2", why, **chosen, stride=stride)
        why = "Each rank has its own batches."
        yield CONVENTION(f"{name}/rank-1", "K3", why, **chosen, rank=1, world_size=2)
        if row["stride"] == "given":
            shard = {"stride": 2, "rank": 1, "world_size": 3}
            why = "A row is the same whichever rows share its batch."
            yield CONVENTION(f"{name}/overlapping-shard", "K3", why, **chosen, **shard)
        why = "Some conventions need a token beyond the row, and some do not."
        yield CONVENTION(f"{name}/three-tokens", "K1", why, **chosen, tokens=tokens(3))
        why = "Any 32-bit ID passes through a batch unchanged."
        yield CONVENTION(f"{name}/wide-ids", "W5", why, **chosen, tokens=WIDE_IDS)
    yield from _arguments()
    yield from map(pinned, _stories())


def _arguments() -> Cases:
    why = "A short row is filled to the longest of its batch."
    yield CONVENTION("perplexity/padded-batch", "O7", why, name="perplexity", batch_size=5)
    why = "The prefix is the caller's end of text."
    yield CONVENTION("lm-eval/own-prefix", "K1", why, name="lm-eval", end_of_text=0)
    why = "The prefix is added even where the tokens start with it."
    yield CONVENTION("lm-eval/prefix-twice", "O1", why, name="lm-eval", end_of_text=tokens(1)[0])
    for name in ("book", "llm.c"):
        shard = {"tokens": tokens(20), "max_length": 1, "rank": 2, "world_size": 3}
        why = "Steps count the rank's own batches."
        yield CONVENTION(f"{name}/steps-of-a-rank", "K3", why, name=name, **shard, steps=2)
    why = "A pass stops at its end, and blocks start again."
    for name, steps in product(("book", "llm.c"), (1, 3)):
        yield CONVENTION(f"{name}/steps-{steps}", "K3", why, name=name, steps=steps)
    yield CONVENTION("book/idle-rank", "K3", "A rank may get no rows.", rank=5, world_size=6)
    yield CONVENTION("nanogpt/no-steps", "K3", "Random starts have no pass.", name="nanogpt")
    why = "The seed is the caller's, and is taken modulo 2^32."
    for seed in (0, -1, 2**32 + 5):
        yield CONVENTION(f"nanogpt/seed-{seed}", "S1", why, name="nanogpt", steps=3, seed=seed)
    names = {"unknown": "megatron", "mixed-case": "nanoGPT", "inherited": "toString", "null": None}
    yield from CONVENTION.invalid("K1", name=names, end_of_text=BAD_ID)
    yield from CONVENTION.invalid("X3", stride=BAD_SIZE, steps=BAD_SIZE)
    yield from CONVENTION.invalid("K3", seed={"null": None}, rank={"null": None, "too-high": 1})
    why = "An invalid argument comes before too_short."
    yield CONVENTION("invalid/batch-size-before-too-short", "X4", why, tokens=[], batch_size=0)


def _stories() -> Cases:
    for story, (name, row) in product(STORIES, CONVENTIONS.items()):
        stream = {"tokens": {"$tokens": f"{story}.gpt2"}, "max_length": 256}
        stride = 192 if row["stride"] == "given" and row["order"] == "sliding" else None
        steps = 4 if row["order"] == "random" else None
        why = "Every batch of the story."
        yield CONVENTION(
            f"{name}/{story}", "K3", why, name=name, **stream, stride=stride, steps=steps
        )
        if row["order"] == "sliding":
            stride = stride or 256 + (row["stride"] == "length+1")
            rows = Draft("rows", **stream, stride=stride, **row["options"])
            yield rows(f"{story}/{name}", "O2", "Every row of the story.")
