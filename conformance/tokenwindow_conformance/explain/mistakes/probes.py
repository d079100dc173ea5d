"""Running one step of the pipeline on the reader's text, with the right library or a wrong one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ...faults import Fault
from ...ports.python_calls import CALLS
from ...terminal import counted
from ..cutters import Cutter, named
from .setup import Setup

SEED = 123
RANKS = 2
MASK_SIZE = 8
MOST_CELLS = 10_000_000
Row = dict[str, Any]  # by label, a list of IDs or numbers, or a string


@dataclass
class Output:
    """What a step made: `count` of `unit`. Its rows are made on demand, as they may be many."""

    how: str
    unit: str
    count: int
    rows: Iterable[tuple[str, Row]]  # each with its place, or "" if there is only one row
    cutter: Cutter | None = None  # None if the rows hold no token IDs
    is_whole: bool = True  # or else only the start of the text was used


Probe = Callable[[Any, Setup], Output]


def read(library: Any, setup: Setup) -> Output:
    text = CALLS["read"](library, setup.saved.hex())["text"]
    how = (
        "reading this file"
        if setup.has_all_text
        else f"reading the first {len(setup.saved):,} bytes"
    )
    return Output(how, "character", len(text), [("", {"text": text})], None, setup.has_all_text)


def encode(library: Any, setup: Setup) -> Output:
    tokens = library.Tokenizer(setup.encoding).encode(setup.text)
    how = f"encoding {setup.scope} with {setup.encoding}"
    rows = [("", {"tokens": tokens})]
    return Output(how, "token", len(tokens), rows, named(setup.encoding), setup.has_all_text)


def decode(library: Any, setup: Setup) -> Output:
    tokens = named(setup.encoding).encode(setup.text).tolist()
    text = library.Tokenizer(setup.encoding).decode(tokens)
    how = f"decoding {setup.scope} with {setup.encoding}"
    return Output(how, "character", len(text), [("", {"text": text})], None, setup.has_all_text)


def windows(library: Any, setup: Setup) -> Output:
    length, stride = setup.max_length, setup.stride
    tokens = setup.tokens[: length + 1 + MOST_CELLS // length * stride]
    made = library.Windows(tokens, length, stride)
    rows = ((f"window {at:,}", {"input": x, "target": y}) for at, (x, y) in enumerate(made))
    part = _part(setup, len(tokens))
    how = f"length {length:,} and stride {stride:,}{part}"
    return Output(how, "window", len(made), rows, setup.cutter, not part)


def contexts(library: Any, setup: Setup) -> Output:
    tokens = named(setup.encoding).encode(setup.text)[: min(setup.max_length, 64) + 1].tolist()
    made = library.growing_contexts((tokens[:-1], tokens[1:]), library.Tokenizer(setup.encoding))
    rows = [(f"prediction {at}", {"context": one.text}) for at, one in enumerate(made)]
    return Output("the predictions of window 0", "prediction", len(made), rows)


def mask(library: Any, setup: Setup) -> Output:
    size = min(setup.max_length, MASK_SIZE)
    rows = [(f"row {at}", {"may see": row}) for at, row in enumerate(library.causal_mask(size))]
    return Output(f"a causal mask of size {size}", "row", size, rows)


def _batching(how: str, *passes: tuple[str, dict[str, int]]) -> Probe:
    """Each pass over the windows has a name, and its own arguments for Batches."""

    def probe(library: Any, setup: Setup) -> Output:
        length, stride, size = setup.max_length, setup.stride, setup.batch_size
        count = len(library.Windows(setup.tokens, length, stride))
        rows = [
            (f"batch {at:,}{name}", {"windows": batch})
            for name, arguments in passes
            for at, batch in enumerate(library.Batches(count, size, **arguments))
        ]
        sizes = f"{counted(count, 'window')} in batches of {size:,}"
        part = _part(setup, len(setup.tokens))
        return Output(f"{sizes}, {how}{part}", "batch", len(rows), rows, None, not part)

    return probe


dropping = _batching("with drop_last", ("", {"drop_last": True}))
keeping = _batching("without drop_last", ("", {}))
shuffled = _batching(
    f"shuffled with seed {SEED}, for two passes (epochs)",
    *((f" of epoch {epoch}", {"seed": SEED, "epoch": epoch}) for epoch in (0, 1)),
)
sharded = _batching(
    f"shuffled with seed {SEED} and shared among {RANKS} processes (ranks), in epoch 1",
    *(
        (f" of rank {rank}", {"seed": SEED, "epoch": 1, "rank": rank, "world_size": RANKS})
        for rank in range(RANKS)
    ),
)


def first_batch(library: Any, setup: Setup) -> Output:
    entries, tokenizer = setup.entries[: setup.batch_size], library.Tokenizer(setup.encoding)
    dataset = library.Instructions(
        entries, tokenizer, setup.max_length, template=setup.template, mask_prompt=setup.mask_prompt
    )
    pairs = zip(*dataset.batch(list(range(len(entries)))), strict=True)
    rows = [(f"row {at}", {"input": x, "target": y}) for at, (x, y) in enumerate(pairs)]
    limit = f" and length {setup.max_length:,}" if setup.max_length else ""
    masked = ", with the prompt masked" if setup.mask_prompt else ""
    how = f"the first batch in the {setup.template} template, with {setup.encoding}{limit}{masked}"
    return Output(how, "row", len(rows), rows, named(setup.encoding), entries == setup.entries)


# By a rule, or else by its letter.
ON_ANY: dict[str, Probe] = {"R": read, "E": encode, "D": decode}
ON_ENTRIES: dict[str, Probe] = dict.fromkeys(("I2", "I5", "I6", "I7", "C"), first_batch)
ON_TEXT: dict[str, Probe] = {"W": windows, "G": contexts, "Q5": mask, "B1": keeping}
ON_TEXT |= {"B2": dropping, "S": shuffled, "H": sharded}


def probe_for(fault: Fault, setup: Setup) -> Probe | None:
    probes = ON_ANY | (ON_ENTRIES if setup.entries else ON_TEXT)
    return None if fault.slow else probes.get(fault.rule) or probes.get(fault.rule[0])


def _part(setup: Setup, used: int) -> str:
    is_all = setup.has_all_tokens and used == len(setup.tokens)
    return "" if is_all else f", on the first {used:,} tokens"
