"""The arguments of batches, shards and resuming."""

from dataclasses import replace
from typing import Any

from tokenwindow_reference.batches import MAX_EPOCH

from ..messages import Json
from .argument import Argument, Option, Request, Size, Together, between, one_of
from .values import (
    FEW,
    HUGE,
    NOT_INTEGERS,
    NOT_SIZES,
    OTHER_KEYS,
    SEED,
    SEEDS,
    flag,
    listed,
    size,
    with_decoys,
    without_null,
)

PAST_SHUFFLE_LIMIT = 214_748_364
SAVED_SETTINGS = ("count", "batch_size", "drop_last", "world_size", "pad_shards")


def item_count(r: Request) -> int:
    """As many items as give each rank the chosen batches, and the chosen number over."""
    share = r["full_batches"] * r["batch_size"] + r["last_batch"]
    return int(max(1, share * r.get("world_size", 1) + r.get("last_round", 0)))


def _own_batches(r: Request | Json) -> int:
    first = 0 if r["pad_shards"] else r["rank"] or 0
    share = len(range(first, r["count"], r["world_size"] or 1))
    return int(share // r["batch_size"] if r["drop_last"] else -(-share // r["batch_size"]))


def _state(r: Request) -> Json:
    seed = None if r["seed"] is None else r["saved_seed"]
    fields = {"format": 1, "epoch": r["epoch"], "batch": r["batch"], "seed": seed}
    decoys = {"rank": 1, "step": 2, "shuffle": False, "version": 2, "position": "0"}
    return with_decoys(r, fields | {key: r[key] for key in SAVED_SETTINGS}, decoys)


def _invalid_states() -> Json:
    def changed(key: str, change: Any) -> Any:
        return lambda args: args["state"] | {key: change(args["state"][key])}

    def without(key: str) -> Any:
        return lambda args: {name: value for name, value in args["state"].items() if name != key}

    def other(value: Any) -> Any:
        return not value if isinstance(value, bool) else (value or 0) + 1

    states = {
        "null": None,
        "format-2": changed("format", other),
        "other-shuffling": changed("seed", lambda seed: 5 if seed is None else None),
        "epoch-negative": changed("epoch", lambda _: -1),
        "epoch-past-limit": changed("epoch", lambda _: MAX_EPOCH + 1),
        "batch-negative": changed("batch", lambda _: -1),
        "batch-past-end": lambda args: args["state"] | {"batch": _own_batches(args) + 1},
    }
    for key in ("format", "epoch", "batch", "seed", *SAVED_SETTINGS):
        states[f"no-{key}"] = without(key)
        states[f"{key}-as-text"] = changed(key, str)
        states[f"{key}-retyped"] = changed(key, lambda v: int(v) if type(v) is bool else bool(v))
    return states | {f"other-{key}": changed(key, other) for key in SAVED_SETTINGS}


def _is_shuffled(args: Json) -> bool:
    return args.get("seed") is not None and args.get("world_size") is None


def _rank(pick: Any) -> Any:
    return lambda r: r["world_size"] and pick(r, r["world_size"])


FILLING = {
    "full_batches": Size(few=FEW, one=1, none=0),
    "last_batch": Option(
        none=0,
        one_item=lambda r: min(1, r["batch_size"] - 1),
        one_short=lambda r: r["batch_size"] - 1,
    ),
}
SHARING = FILLING | {
    "last_round": Option(
        even=0,
        up_to_the_rank=lambda r: r.get("rank", 0),
        past_the_rank=lambda r: (r.get("rank", 0) + 1) % r.get("world_size", 1),
    )
}
BATCH_SIZE = size(Size(few=FEW, one=1))
BATCHING = {"batch_size": BATCH_SIZE, "drop_last": flag()}
SHUFFLE_SEED = replace(
    SEED, type="integer?", value=Option(null=None, **SEEDS), invalid=without_null(NOT_INTEGERS)
)
RANKS = Option(
    first=_rank(lambda r, ranks: 0),
    last=_rank(lambda r, ranks: ranks - 1),
    middle=_rank(lambda r, ranks: ranks // 2),
)
NOT_RANKS = {
    "negative": Together(rank=-1, world_size=2),
    "world-size": Together(rank=2, world_size=2),
    "one-of-one": Together(rank=1, world_size=1),
    "past-32-bits": Together(rank=2**32, world_size=2),
}
DEALING = {
    "rank": Argument("integer", RANKS, {}, "H3", (), NOT_RANKS | NOT_INTEGERS, is_position=True),
    "world_size": size(Size(one=1, two=2, few=between(3, 5))),
}
SHARDING = {
    "rank": replace(
        DEALING["rank"],
        type="integer?",
        boundaries=(Together(rank=None, world_size=None), Together(rank=0, world_size=1)),
        invalid=NOT_RANKS
        | {kind: Together(rank=bad, world_size=8) for kind, bad in NOT_INTEGERS.items()}
        | {"null-of-one": Together(rank=None, world_size=1)},
    ),
    "world_size": size(
        Size(null=None, one=1, few=between(2, 5)),
        nullable=True,
        cost=lambda args: args["world_size"] or 0,
        invalid={kind: Together(rank=0, world_size=bad) for kind, bad in NOT_INTEGERS.items()},
    ),
}
# An adapter builds a loader's dataset from the count, so only an order alone gets a wrong one.
COUNT = Argument(
    "size",
    item_count,
    SHARING,
    "X3",
    cost=lambda args: args["count"] * (2 + args.get("passes", 0) + 5 // args["batch_size"]),
)
SETTINGS = {"count": COUNT, **BATCHING, "seed": SHUFFLE_SEED, **SHARDING, "pad_shards": flag(True)}
ORDER_COUNT = replace(
    COUNT, invalid=NOT_SIZES | {"past-limit": Together(count=PAST_SHUFFLE_LIMIT, seed=0)}
)
EPOCH = Argument(
    "integer",
    Size(first=0, second=1, later=between(2, 9)),
    rule="B3",
    boundaries=(155, 156, 157, 256, 2**16, MAX_EPOCH - 9),  # a generator refills after 624 draws
    invalid={"negative": -1, "past-limit": MAX_EPOCH + 1, "past-32-bits": 2**32, **NOT_INTEGERS},
    cost=lambda args: 6 * args["epoch"] * args.get("passes", 1) * _is_shuffled(args),
    is_position=True,
)
BATCH = Argument(
    "integer",
    Option(none=0, some=lambda r: (_own_batches(r) + 1) // 2, all=_own_batches),
    rule="B5",
    boundaries=(-1, *range(1, 7), *HUGE),
    invalid=NOT_INTEGERS | {"negative": -1, "past-the-end": lambda args: _own_batches(args) + 1},
    is_position=True,
)
# An adapter counts passes itself, so no wrong number of them is ever sent.
PASSES = Argument(
    "size",
    Size(one=1, several=between(2, 3)),
    cost=lambda args: _passes_cost(args, args["passes" if "passes" in args else "epochs"]),
)
TAKES = Argument(
    "[size]",
    lambda r: listed(r["pass_count"], lambda place: r["taken"](place), period=7),
    {
        "pass_count": Size(one=1, none=0, several=between(2, 3)),
        "taken": Option(
            one=lambda r: lambda place: 1,
            all=lambda r: lambda place: max(1, _own_batches(r) - (0 if place else r["batch"])),
            past_the_end=lambda r: lambda place: _own_batches(r) + 1,
            any=lambda r: lambda place: r.dice.between(1, _own_batches(r) + 1),
        ),
    },
    cost=lambda args: _passes_cost(args, len(args["takes"])),
)
STATE = Argument(
    "object",
    _state,
    {
        "epoch": Size(first=0, later=between(1, 9)),
        "batch": Option(none=0, some=lambda r: (_own_batches(r) + 1) // 2, all=_own_batches),
        "saved_seed": Option(same=lambda r: r["seed"], zero=0, other=one_of(7, -1, 2**32 + 6)),
        "other_keys": OTHER_KEYS,
    },
    "B7",
    invalid=_invalid_states(),
    cost=lambda args: 6 * args["state"]["epoch"] * args["passes"] * _is_shuffled(args),
)
STEPS = size(
    Size(few=FEW, one=1, many=between(7, 12)),
    cost=lambda args: (
        args["steps"] * (80 + args["batch_size"] * (2 * args.get("max_length", 0) + 4))
    ),
)
RANDOM_COUNT = size(
    Size(some=between(2, 5000), one=1, one_draw=2**28 - 1, two_draws=one_of(2**28, 2**40 + 7)),
    rule="S4",
    boundaries=(*HUGE, 2**28, 2**32 - 1, 2**47 + 5, 2**48 - 1, 2**48),
    invalid={"past-limit": 2**48 + 1},
)
RANDOM_BATCH_SIZE = replace(BATCH_SIZE, invalid=BATCH_SIZE.invalid | {"past-limit": 10**8 + 1})


def _passes_cost(args: Json, passes: int) -> int:
    """A shuffled pass seeds a generator, and draws for every epoch before it."""
    return passes * (250 if args["seed"] is None else 2500 + 3 * passes)
