"""Edition 2's strides, batch sizes and other settings, past 1,024. option_sizes.py has its data."""

from ..fixtures.placeholders import repeat
from ..protocol.arguments.specimens import bare
from .conventions import CONVENTION
from .draft import LONGEST, Cases, Draft, ids, pinned
from .prompts import ENTRY, MASKED
from .resume import CHECKPOINT, RESTORE, RESUME, STATE
from .rows import DEFAULTS
from .sampling import BLOCKS, RANDOM, SHARDS
from .sizes import UNEVEN, WHY
from .token_files import PARTS

N = 1025


def cases() -> Cases:
    return map(pinned, (*_rows(), *_loaders(), *_uneven()))


def _rows() -> Cases:
    shape = {"tokens": ids(N + 2), "max_length": 1, "stride": 1, **DEFAULTS}
    row = Draft("row", f"row/size-{N}", **shape, index=1)
    yield row("length", "O6", WHY, max_length=N)
    yield row("stride", "O6", WHY, stride=N)
    documents = Draft("document_rows", **shape, start_id=None, end_id=7)
    yield documents(f"size-{N}/stride", "O8", WHY, stride=N)
    sizes = {"max_length": N, "stride": N, "batch_size": N, "token_count": 3 * N * N}
    yield Draft("account_rows", **sizes, drop_last=True, **DEFAULTS)(f"size-{N}/all", "A6", WHY)
    for size in ("stride", "batch_size", "steps", "world_size"):
        args = {"tokens": ids(N + 2), "max_length": 1, "batch_size": 1, size: N}
        yield CONVENTION(f"size-{N}/{size.replace('_', '-')}", "K3", WHY, **args)
    entries = [ENTRY | {"output": repeat((" a", N))}]
    yield MASKED(f"size-{N}/max-length", "I7", WHY, entries=entries, max_length=N)
    yield PARTS(f"size-{N}/stride", "F10", WHY, hex=repeat(("010002000300", N)), stride=N)


def _loaders() -> Cases:
    for size in ("batch_size", "world_size"):
        name = f"size-{N}/{size.replace('_', '-')}"
        shard = {"batch_size": 1, "rank": 0, "world_size": 1}
        settings = {**shard, "count": N + 1, "seed": None, size: N}
        yield RESUME(name, "B5", WHY, **settings, passes=1)
        yield CHECKPOINT(name, "B6", WHY, **settings, takes=[1])
        yield RESTORE(name, "B7", WHY, **settings, state=STATE | settings, passes=1)
    yield SHARDS(f"size-{N}/batch-size", "H4", WHY, count=3 * N + 3, batch_size=N)
    alone = {"count": 1, "batch_size": 1, "seed": None}
    yield RESUME(f"size-{N}/passes", "B5", WHY, **alone, passes=N)
    yield RESTORE(f"size-{N}/passes", "B7", WHY, **alone, state=STATE | alone, passes=N)


def _uneven() -> Cases:
    name = f"size-{LONGEST}/uneven"
    yield RANDOM(name, "S4", UNEVEN, batch_size=11, steps=LONGEST // 11 + 2)
    rows = {"tokens": ids(1120), "max_length": 64, "batch_size": 11}
    yield BLOCKS(name, "H5", UNEVEN, **rows | {"tokens": ids(4000)}, steps=96)
    yield CONVENTION(name, "K3", UNEVEN, name="perplexity", **rows, stride=1)
    for buffer in (8192, 65_536):
        sevens = buffer // 7  # so that the second half starts just before the buffer ends
        halves = {"hex": repeat((bare(list(range(7))).hex(), sevens)), "ratios": [0.5, 0.5]}
        why = "A window may start inside what was last read, and end beyond it."
        yield PARTS(f"buffer-{buffer}", "F10", why, **halves, max_length=7)
