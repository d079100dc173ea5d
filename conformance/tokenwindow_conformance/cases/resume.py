"""Cases for setting, saving and restoring a loader's position."""

from itertools import product
from typing import Any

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


def cases() -> Cases:
    yield RESUME("shuffled", "B5", "The next pass alone skips, and the epoch goes on.")
    why = "In the middle of a pass, the state has that pass's epoch."
    yield CHECKPOINT("shuffled", "B6", why, takes=[1])
    yield RESTORE("shuffled", "B7", "A new loader goes on from the state.")
    yield from _resume()
    yield from _checkpoint()
    yield from _restore()


def _resume() -> Cases:
    why = "From none of an epoch's batches to all of them may be skipped."
    for batch in (-1, 4, 5):
        yield RESUME(f"batch-{batch}", "B5", why, batch=batch)
    yield RESUME("after-short-batch", "B5", why, count=7, batch=4)
    yield RESUME("past-dropped-batch", "B5", why, count=7, batch=4, drop_last=True)
    yield RESUME("past-shard", "B5", why, rank=0, world_size=2, batch=3)
    for padded, batch in product((True, False), (2, 3)):
        shard = {"count": 9, "rank": 1, "world_size": 2, "pad_shards": padded}
        name = f"{'padded' if padded else 'unpadded'}-batch-{batch}"
        yield RESUME(name, "B5", "The rank's own batches count.", **shard, batch=batch)
    yield RESUME("no-batches", "B5", why, batch_size=9, drop_last=True, batch=0)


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
    why = "A pass with no batches ends at once."
    yield CHECKPOINT("no-batches", "B6", why, batch_size=9, drop_last=True, takes=[1])


def _restore() -> Cases:
    yield RESTORE("own-seed", "B7", "The state's seed replaces the loader's.", seed=99)
    yield RESTORE("other-keys", "B7", "Other keys are ignored.", state=STATE | {"rank": 3})
    yield RESTORE("last-batch", "B7", "The rest of the pass is empty.", state=STATE | {"batch": 4})
    yield RESTORE("past-the-end", "B5", "There is no such batch.", state=STATE | {"batch": 5})
    yield RESTORE("not-shuffling", "B7", "The state is of a shuffling loader.", seed=None)
