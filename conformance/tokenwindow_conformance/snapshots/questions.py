"""The questions on windows and batches that are put about a text's IDs. Each is valid input."""

from dataclasses import dataclass

from tokenwindow_reference.tables import CONVENTIONS

from ..cases.draft import Cases, Draft
from ..protocol.messages import Json

MAX_LISTED_IDS = 200_000
ASKED = ["read", "encode", "decode", "roundtrip", "windows", "window", "rows"]
ASKED += ["batches", "pipeline", "blocks", "collate"]


@dataclass(frozen=True)
class Sizes:
    settings: list[tuple[int, int]]  # each a max_length and a stride
    batch_size: int
    seed: int


def window_cases(place: str, tokens: list[int], length: int, stride: int, ops: list[str]) -> Cases:
    shape = {"tokens": tokens, "max_length": length, "stride": stride}
    yield from _listed(Draft("windows", place, **shape), tokens, length, stride)
    for name, convention in {} if "windows" in ops else CONVENTIONS.items():
        rows = Draft("rows", f"{place}/{name}", **shape, **convention["options"])
        yield from _listed(rows, tokens, length, stride)
    count = len(range(0, len(tokens) - length, stride))
    if count and ("windows" not in ops or count * length > MAX_LISTED_IDS):
        window = Draft("window", place, **shape)
        for index in sorted({0, count // 2, count - 1}):
            yield window(f"row{index}", "W6", "The count, and a sample of the rows.", index=index)


def batch_cases(
    place: str, tokens: list[int], length: int, stride: int, source: Json, sizes: Sizes
) -> Cases:
    """`source` is the text and its encoding, for a port that goes all the way in one call."""
    count = len(range(0, len(tokens) - length, stride))
    if 0 < count <= MAX_LISTED_IDS:
        indices = Draft("batches", place, count=count, epoch=0, rank=None, world_size=None)
        yield from _orders(indices, "batches", sizes)
    if 0 < count * length <= MAX_LISTED_IDS:
        whole = Draft("pipeline", place, **source, max_length=length, stride=stride, epochs=1)
        yield from _orders(whole, "pipeline", sizes)
    step = sizes.batch_size * length
    blocks = Draft(
        "blocks", place, max_length=length, batch_size=sizes.batch_size, rank=0, world_size=1
    )
    for size in sorted({min(len(tokens), MAX_LISTED_IDS), 2 * step, 2 * step + 1}):
        if step < size <= MAX_LISTED_IDS:
            why = "One pass over consecutive blocks, and the start of the next."
            yield blocks(
                f"blocks-n{size}", "H5", why, tokens=_exactly(size, tokens), steps=size // step + 1
            )


def collate_cases(place: str, tokens: list[int], batch_size: int) -> Cases:
    sizes = [1 + 5 * number % 13 for number in range(min(batch_size, 64))]
    items = [_exactly(at + size, tokens)[at:] for at, size in enumerate(sizes)]
    collate = Draft("collate", place, items=items, pad_id=50256, ignore_index=-100)
    for name, limit in {"collate": None, "collate-l4": 4}.items():
        yield collate(
            name, "C1", "Pieces of the text's IDs, padded into a batch.", max_length=limit
        )


def _exactly(count: int, tokens: list[int]) -> list[int]:
    """Each repeat of a short text has other IDs, or a row from the wrong place could look right."""
    size, bound = len(tokens), max(tokens) + 1
    return [(tokens[at % size] + at // size) % bound for at in range(count)]


def _listed(draft: Draft, tokens: list[int], length: int, stride: int) -> Cases:
    most = max(1, MAX_LISTED_IDS // length) * stride + length
    if len(tokens) > most:
        why = f"Every window and target of the first {most:,} IDs."
        yield draft("windows", "W2", why, tokens=tokens[:most])
    elif len(tokens) > length:
        yield draft("windows", "W2", "Every window and target of the text.")
    # Conventions count rows differently, and these counts lie on both sides of each one's boundary.
    counts = range(length + 2 * stride - 1, length + 2 * stride + 4)
    for count in counts if counts[-1] <= MAX_LISTED_IDS else []:
        why = "The text's IDs, cut or continued to a count at which a last window comes or goes."
        yield draft(f"n{count}", "W2", why, tokens=_exactly(count, tokens))


def _orders(draft: Draft, name: str, sizes: Sizes) -> Cases:
    for suffix, why, drop_last, seed in (
        ("", "The full batches, in order.", True, None),
        ("-keep-last", "Every batch, in order.", False, None),
        (f"-seed{sizes.seed}", "The batches, shuffled.", True, sizes.seed),
    ):
        options = {"batch_size": sizes.batch_size, "drop_last": drop_last, "seed": seed}
        yield draft(name + suffix, "B1", why, **options)
