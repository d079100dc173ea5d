"""Each size and list length of edition 2's requests, just past the caps that people write."""

import json

from ..fixtures.placeholders import repeat
from ..protocol.arguments.specimens import bare, llm_c, npy, sidecar
from .conventions import CONVENTION
from .documents import FLATTEN, JOIN, OVERLAP, PACK
from .draft import LONGEST, SIZES, Cases, Draft, ids, pinned, times
from .prompts import DOLLY, DOLLY_KEYS, ENTRY, MASKED
from .resume import CHECKPOINT, RESTORE, RESUME, STATE
from .rows import DEFAULTS
from .sampling import BLOCKS, RANDOM, SHARDS
from .token_files import OPEN, PARTS

WHY = "There is no cap on this size."
# A cap at a smaller size fails these too, so the smaller ones would only take room.
LARGE = SIZES[-2:]


def cases() -> Cases:
    for n in LARGE:
        for group in (_rows, _orders, _documents, _files):
            yield from map(pinned, group(n, f"size-{n}"))


def _rows(n: int, size: str) -> Cases:
    options = DEFAULTS | {"tail": "back", "overlap": "once", "prefix": 7}
    shape = {"tokens": ids(n + 2), "max_length": 1, "stride": 1, **options}
    rows = Draft("rows", **shape)
    yield rows(f"{size}/length", "O4", WHY, max_length=n)
    yield rows(f"{size}/stride", "O3", WHY, stride=n, tail="short")
    if n < LONGEST:  # slow, and `row` below reaches the last of as many rows
        yield rows(f"{size}/count", "O2", WHY)
    yield rows(f"{size}/padding", "O3", WHY, tokens=[1], max_length=n + 1, tail="pad")
    yield Draft("row", **shape)(f"{size}/index", "O6", WHY, index=n)
    documents = Draft("document_rows", **shape, start_id=None, end_id=7)
    yield documents(f"{size}/positions", "O9", WHY, tokens=times(n + 2, 1, 2), max_length=n + 2)
    yield CONVENTION(
        f"{size}/length", "K1", WHY, name="perplexity", tokens=ids(n + 2), max_length=n
    )


def _orders(n: int, size: str) -> Cases:
    yield RANDOM(f"{size}/steps", "S4", WHY, batch_size=1, steps=n)
    single = {"tokens": ids(n + 2), "max_length": 1, "batch_size": 1, "world_size": 1, "steps": 2}
    yield BLOCKS(f"{size}/length", "H5", WHY, **single | {"max_length": n})
    yield BLOCKS(f"{size}/world-size", "H5", WHY, **single | {"world_size": n + 1}, rank=n)
    if n < LONGEST:  # these would be slow
        yield RANDOM(f"{size}/batch-size", "S4", WHY, batch_size=n)
        yield BLOCKS(f"{size}/batch-size", "H5", WHY, **single | {"batch_size": n})
        yield BLOCKS(f"{size}/steps", "H5", WHY, **single | {"steps": n + 2})
    yield SHARDS(f"{size}/world-size", "H4", WHY, count=2 * n + 1, world_size=n + 1, rank=n)
    many = {"count": n + 2, "batch_size": 1}
    yield RESUME(f"{size}/batch", "B5", WHY, **many, batch=n, passes=1)
    yield RESUME(f"{size}/epoch", "B5", WHY, epoch=n)
    yield CHECKPOINT(f"{size}/position", "B6", WHY, **many, epoch=n, batch=n - 300, takes=[300])
    state = STATE | many | {"epoch": n, "batch": n}
    yield RESTORE(f"{size}/position", "B7", WHY, **many, state=state, passes=1)


def _documents(n: int, size: str) -> Cases:
    yield JOIN(f"{size}/documents", "Q7", WHY, documents=times(n, [1], [2]))
    yield FLATTEN(f"{size}/length", "Q8", WHY, documents=[ids(n + 1), [1]])
    long_rows = [[{"$range": [first, first + n]}, [first + n]] for first in (2, n // 3, n)]
    yield OVERLAP(f"{size}/length", "A5", WHY, train=long_rows[:1], validation=long_rows[1:])
    yield MASKED(f"{size}/prompt", "I7", WHY, entries=[ENTRY | {"input": repeat((" a", n))}])
    if n < LONGEST:  # nobody has more rows in a batch, and these would be slow
        other, found = [[2, 2], [2, 2]], [[3, 4], [4, 5]]
        yield OVERLAP(f"{size}/train", "A5", WHY, train=times(n, other, found), validation=[found])
        yield OVERLAP(
            f"{size}/validation", "A5", WHY, train=[found], validation=times(n, other, found)
        )
        yield FLATTEN(f"{size}/documents", "Q8", WHY, documents=times(n, [1, 2], [3]))
        yield MASKED(f"{size}/entries", "I7", WHY, entries=times(n, ENTRY, ENTRY), max_length=1)
        yield PACK(f"{size}/files", "F6", WHY, files=times(n, "61", "62"))
        lines = repeat(((json.dumps(DOLLY) + "\n").encode().hex(), n))
        yield Draft("mapped_entries")(f"{size}/entries", "I8", WHY, hex=lines, keys=DOLLY_KEYS)


def _files(n: int, size: str) -> Cases:
    for layout in ("bare", "llm.c", "npy"):
        yield OPEN(f"{size}/{layout}", "F7", WHY, **_file(layout, n // 7 + 1))
        if n < LONGEST or layout == "bare":  # each part must hold a window, so these are long
            yield PARTS(f"{size}/{layout}", "F10", WHY, **_file(layout, n // 2), max_length=n)


def _file(layout: str, sevens: int) -> dict[str, object]:
    pattern = [1, 300, 7, 65535, 0, 9, 2]
    count = len(pattern) * sevens
    header = {
        "bare": [],
        "llm.c": [(llm_c(count)[:12].hex(), 1), ("00", 1012)],
        "npy": [(npy("<u2", (count,)).hex(), 1)],
    }[layout]
    described = None if header else sidecar(count=count).hex()
    return {"hex": repeat(*header, (bare(pattern).hex(), sevens)), "sidecar": described}
