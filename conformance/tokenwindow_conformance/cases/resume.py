"""Cases for setting, saving and restoring a loader's position."""

from itertools import product
from typing import Any

from tokenwindow_reference.batches import MAX_EPOCH

from .draft import Cases, Draft

SAVED: dict[str, Any] = {
    "count": 8,
    "batch_size": 2,
    "drop_last": False,
    "seed": 5,
    "world_size": None,
    "pad_shards": True,
}
SETTINGS = SAVED | {"rank": None}
STATE = {"format": 1, "epoch": 1, "batch": 1, **SAVED}
RESUME = Draft("resume", **SETTINGS, epoch=1, batch=1, passes=2)
CHECKPOINT = Draft("checkpoint", **SETTINGS, epoch=0, batch=0, takes=[])
RESTORE = Draft("restore", **SETTINGS, state=STATE, passes=2)
LOADERS: dict[str, dict[str, Any]] = {
    "shuffled": {},
    "in-order": {"seed": None},
    "seed-zero": {"seed": 0},
    "seed-negative": {"seed": -1},
    "seed-past-32-bits": {"seed": 2**32 + 5},
    "short-batch": {"count": 7},
    "drop-last": {"count": 7, "drop_last": True},
    "sharded": {"count": 10, "rank": 1, "world_size": 3},
    "unpadded": {"count": 10, "rank": 1, "world_size": 3, "pad_shards": False},
}


def cases() -> Cases:
    for name, settings in LOADERS.items():
        yield RESUME(name, "B5", "The next pass alone skips, and the epoch goes on.", **settings)
        why = "In the middle of a pass, the state has that pass's epoch."
        yield CHECKPOINT(name, "B6", why, **settings, takes=[1])
        state = STATE | {key: value for key, value in settings.items() if key != "rank"}
        yield RESTORE(name, "B7", "A new loader goes on from the state.", **settings, state=state)
    yield from _resume()
    yield from _checkpoint()
    yield from _restore()


def _resume() -> Cases:
    why = "From none of an epoch's batches to all of them may be skipped."
    for batch in (-1, 0, 3, 4, 5, 2**32):
        yield RESUME(f"batch-{batch}", "B5", why, batch=batch)
    yield RESUME("after-short-batch", "B5", why, count=7, batch=4)
    yield RESUME("past-dropped-batch", "B5", why, count=7, batch=4, drop_last=True)
    yield RESUME("past-shard", "B5", why, rank=0, world_size=2, batch=3)
    for padded, batch in product((True, False), (2, 3)):
        shard = {"count": 9, "rank": 1, "world_size": 2, "pad_shards": padded}
        name = f"{'padded' if padded else 'unpadded'}-batch-{batch}"
        yield RESUME(name, "B5", "The rank's own batches count.", **shard, batch=batch)
    yield RESUME("no-batches", "B5", why, batch_size=9, drop_last=True, batch=0)
    yield RESUME("epoch-0", "B5", "The first epoch can be resumed too.", epoch=0, batch=2, passes=3)
    yield RESUME("past-last-epoch", "X5", "An epoch has a limit.", epoch=MAX_EPOCH + 1)
    yield from RESUME.invalid("B3", epoch={"negative": -1, "string": "1"})
    yield from RESUME.invalid("X2", batch={"fraction": 1.5, "true": True})
    why = "An invalid epoch comes before out_of_range."
    yield RESUME("invalid/epoch-before-batch", "X4", why, epoch=-1, batch=9)


def _checkpoint() -> Cases:
    yield CHECKPOINT("new", "B6", "A new loader stands at the start.")
    yield CHECKPOINT("set", "B6", "A position that was set can be saved.", epoch=3, batch=2)
    yield CHECKPOINT("last-batch", "B6", "The pass has not ended yet.", takes=[4])
    yield CHECKPOINT("short-last-batch", "B6", "The pass has not ended yet.", count=7, takes=[4])
    yield CHECKPOINT("ended", "B6", "A pass that has ended leaves the next epoch.", takes=[5])
    yield CHECKPOINT("second-pass", "B6", "The count starts again with each pass.", takes=[5, 3])
    yield CHECKPOINT("abandoned", "B6", "A new pass replaces one that was left.", takes=[2, 1])
    why = "Batches that were skipped count, in that pass alone."
    yield CHECKPOINT("resumed", "B6", why, epoch=3, batch=2, takes=[1])
    yield CHECKPOINT("resumed-twice", "B6", why, epoch=3, batch=2, takes=[3, 1])
    for name, takes in {"ended": [3], "abandoned": [1, 1], "drained": [2, 1]}.items():
        yield CHECKPOINT(f"resumed-and-{name}", "B6", why, epoch=3, batch=2, takes=takes)
    why = "A pass with no batches ends at once."
    yield CHECKPOINT("no-batches", "B6", why, batch_size=9, drop_last=True, takes=[1])


def _restore() -> Cases:
    yield RESTORE("own-seed", "B7", "The state's seed replaces the loader's.", seed=99)
    for seed in (0, -1, 2**32 + 6):
        why = "Any seed replaces the loader's, and any is replaced."
        yield RESTORE(f"to-seed-{seed}", "B7", why, state=STATE | {"seed": seed})
        yield RESTORE(f"from-seed-{seed}", "B7", why, seed=seed)
    yield RESTORE("other-keys", "B7", "Other keys are ignored.", state=STATE | {"rank": 3})
    yield RESTORE("last-batch", "B7", "The rest of the pass is empty.", state=STATE | {"batch": 4})
    yield RESTORE("past-the-end", "B5", "There is no such batch.", state=STATE | {"batch": 5})
    yield RESTORE("not-shuffling", "B7", "The state is of a shuffling loader.", seed=None)
    own: dict[str, dict[str, Any]] = {
        "larger": {"count": 9},
        "wider": {"batch_size": 4},
        "dropping": {"drop_last": True},
        "sharded": {"rank": 0, "world_size": 2},
        "unpadded": {"pad_shards": False},
    }
    for name, settings in own.items():
        why = "A setting must match, whichever side has the default."
        yield RESTORE(f"invalid/loader-{name}", "B7", why, **settings)
    changes: dict[str, dict[str, Any]] = {
        "format-2": {"format": 2},
        "format-true": {"format": True},
        "other-count": {"count": 9},
        "other-batch-size": {"batch_size": 4},
        "other-drop-last": {"drop_last": True},
        "drop-last-zero": {"drop_last": 0},
        "other-world-size": {"world_size": 1},
        "other-pad-shards": {"pad_shards": False},
        "not-shuffled": {"seed": None},
        "seed-string": {"seed": "5"},
        "epoch-negative": {"epoch": -1},
        "batch-string": {"batch": "1"},
    }
    states: dict[str, Any] = {name: STATE | change for name, change in changes.items()}
    for gone in ("format", "epoch", "batch", "seed", "world_size"):
        states[f"no-{gone.replace('_', '-')}"] = {k: v for k, v in STATE.items() if k != gone}
    yield from RESTORE.invalid("B7", state=states | {"null": None})
