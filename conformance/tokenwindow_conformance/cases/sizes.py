"""Each size, count and list length of a request, just past the caps that people write.

A case makes one quantity large. Those that take long stop at 1,025: long_inputs.py has others.
"""

import json
from typing import Any

from ..fixtures.placeholders import repeat
from .batches import batches
from .draft import END_OF_TEXT, LONGEST, SIZES, Cases, Draft, ids, pinned, times
from .sequences import LETTERS

IN_ORDER: dict[str, Any] = {"drop_last": False, "seed": None}
WHY = "There is no cap on this size."
UNEVEN = "A port may work in blocks, which this batch size does not divide."


def cases() -> Cases:
    for n in SIZES:
        for group in (_windows, _batches, _sequences, _parts, _audit, _instructions, _text):
            yield from map(pinned, group(n))
    yield from map(pinned, _with_options())


def _with_options() -> Cases:
    """A port may take a path of its own for large input, and forget an option there."""
    loader = sized("pipeline", LONGEST, encoding="gpt2", epochs=1, **IN_ORDER)
    text = repeat((" a b c d e f g", 160))
    yield loader("uneven", "B1", UNEVEN, text=text, max_length=64, stride=1, batch_size=11)
    why = "Long windows are shuffled like short ones."
    few = {"text": repeat((" a b c d e f g", 38)), "max_length": 257, "stride": 1, "batch_size": 3}
    yield loader("shuffled", "B4", why, **few, seed=1, epochs=12)
    marked = repeat((f" a b c d e f g{END_OF_TEXT}", LONGEST // 20))
    encode = sized("encode", LONGEST, text=marked, encoding="gpt2")
    yield encode("ordinary", "E6", "The mode holds all through.", special="ordinary")


def sized(op: str, n: int, /, **args: Any) -> Draft:
    return Draft(op, f"{op.replace('_', '-')}/size-{n}", **args)


def _hex(*parts: tuple[str, int]) -> Any:
    return repeat(*((text.encode().hex(), count) for text, count in parts))


def _windows(n: int) -> Cases:
    windows = sized("windows", n, tokens=ids(n + 2), max_length=1, stride=1)
    yield windows("length", "W1", WHY, max_length=n, stride=n)
    yield windows("stride", "W1", WHY, stride=n)
    yield windows("count", "W2", WHY, tokens=ids(n + 1))
    window = sized("window", n, tokens=ids(n + 2), max_length=1, stride=1, index=1)
    yield window("length", "W6", WHY, max_length=n)
    if n < LONGEST:
        yield window("stride", "W6", WHY, stride=n)
        yield window("index", "W6", WHY, index=n)
        contexts = sized("contexts", n, input=ids(n), target=ids(n, 5), encoding="gpt2")
        yield contexts("length", "G1", WHY)


def _batches(n: int) -> Cases:
    name = f"size-{n}"
    yield batches(f"{name}/batch-size", "B1", WHY, count=n + 1, batch_size=n)
    yield batches(f"{name}/shard-epoch", "H1", WHY, seed=1, epoch=n, rank=0, world_size=2)
    yield batches(f"{name}/rank", "H2", WHY, count=n + 3, rank=n, world_size=n + 1)
    pipeline = sized("pipeline", n, encoding="gpt2", max_length=1, stride=1, epochs=1, **IN_ORDER)
    text = repeat((" a b c d e f g", n // 7 + 1))
    yield pipeline("length", "B4", WHY, text=text, max_length=n, stride=n, batch_size=1)
    if n < LONGEST:
        yield batches(f"{name}/count", "S3", WHY, count=n, batch_size=1, seed=n)
        yield batches(f"{name}/epoch", "S3", WHY, seed=1, epoch=n)
        yield pipeline("stride", "B4", WHY, text=text, stride=n, batch_size=1)
        yield pipeline("batch-size", "B4", WHY, text=text, batch_size=n)
        seed = 1 if n == min(SIZES) else None
        yield pipeline("epochs", "B4", WHY, text="a b c d", batch_size=3, seed=seed, epochs=n)


def _sequences(n: int) -> Cases:
    join = sized("join", n, end_of_text=50256)
    yield join("length", "Q6", WHY, documents=[ids(n), [1]])
    if n < LONGEST:
        yield join("count", "Q6", WHY, documents=times(n, [1], [2, 3]))
        names = {"$names": [0, n]}
        lookup = sized("lookup", n, vocabulary=LETTERS)
        yield lookup("vocabulary", "Q1", WHY, vocabulary=names, names=["w0", f"w{n - 1}", "<eos>"])
        yield lookup("names", "Q1", WHY, names=times(n, "A", "X"))
        rows = sized("sequences", n, vocabulary=LETTERS, batch_size=2)
        yield rows("length", "Q4", WHY, sequences=[times(n, 1, 2), [3]])
        yield rows("vocabulary", "Q2", WHY, vocabulary=names, sequences=[[0, n - 1]])
        yield rows("batch-size", "Q4", WHY, sequences=times(n + 1, [1], [2, 3]), batch_size=n)
        yield sized("mask", n)("mask", "Q5", WHY, size=n)


def _parts(n: int) -> Cases:
    ratios = [0.85, 0.1, 0.05]
    yield sized("split", n)("items", "P1", WHY, items=ids(n + n // 5), ratios=ratios)
    text = repeat(("aé語🦒 b\n", n // 5))
    yield sized("split_text", n)("text", "P2", WHY, text=text, ratios=ratios)
    draw = sized("draw", n, patterns=[[1], [2], []], count=12, seed=1)
    yield draw("count", "P4", WHY, count=n, **({"patterns": [[]]} if n == LONGEST else {}))
    if n < LONGEST:
        yield draw("patterns", "P4", WHY, patterns=repeat(([[1], [2], [3]], n // 3 + 1)))
        yield draw("length", "P4", WHY, patterns=[ids(n)], count=1)


def _audit(n: int) -> Cases:
    account = sized("account", n, token_count=5 * n * n, max_length=3, stride=2, batch_size=7)
    for size in ("max_length", "stride", "batch_size"):
        yield account(size.replace("_", "-"), "A4", WHY, drop_last=True, **{size: n})
    if n < LONGEST:
        audit = sized("audit", n, vocabulary=LETTERS, validation=[])
        sound, flawed = [[0], [7]], [[0], [9]]
        row = [repeat(([0], 1), ([1], n), ([2], 1)), repeat(([1], n), ([9, 7], 1))]
        yield audit("length", "A1", WHY, train=[row])
        yield audit("train", "A2", WHY, train=times(n + 1, sound, flawed), validation=[flawed])
        yield audit("validation", "A2", WHY, train=[flawed], validation=times(n, flawed, flawed))
        large = [[n, n - 1], [n - 1, n + 1]]
        yield audit("vocabulary", "A3", WHY, train=[large], vocabulary={"$names": [0, n]})


def _instructions(n: int) -> Cases:
    fields = {key: repeat((key[-1], n), ("!", 1)) for key in ("instruction", "input", "output")}
    yield sized("instruction", n)("fields", "I2", WHY, entry=fields)
    entry, last = (json.dumps({"instruction": "", "output": text}) for text in ("", "z"))
    long_first = _hex(('{"instruction":"","output":"', 1), (" a", n), ('"}\n' + last, 1))
    entries = sized("entries", n)
    yield entries("line-length", "I3", WHY, hex=long_first)
    collate = sized("collate", n, pad_id=50256, ignore_index=-100, max_length=None)
    yield collate("max-length", "C3", WHY, items=[ids(n + 1)], max_length=n)
    loader = sized("instruction_batches", n, ratios=[0.5, 0.5], encoding="gpt2", **IN_ORDER)
    yield loader("length", "I5", WHY, hex=long_first, max_length=None, batch_size=1)
    if n < LONGEST:
        yield loader("max-length", "I5", WHY, hex=long_first, max_length=n, batch_size=1)
        yield collate("length", "C1", WHY, items=[[1], ids(n + 1)])
        yield collate("count", "C1", WHY, items=times(n, [1], [2, 3]))
        yield entries("array", "I3", WHY, hex=_hex(("[", 1), (f"{entry},", n), (f"{last}]", 1)))
        lines, ratios = _hex((f"{entry}\n", n + 1), (last, 1)), [0.9999, 0.0001]
        yield entries("lines", "I3", WHY, hex=lines)
        yield loader("batch-size", "I5", WHY, hex=lines, ratios=ratios, max_length=1, batch_size=n)


def _text(n: int) -> Cases:
    yield sized("roundtrip", n)("tokens", "E1", WHY, tokens=times(n, 257, 275), encoding="gpt2")
    pack = sized("pack", n, encoding="gpt2")
    yield pack("length", "F2", WHY, files=[_hex((" a", n), ("!", 1))])
    if n < LONGEST:
        yield pack("files", "F1", WHY, files=times(n, "61", "62"))
        yield sized("model", n)("name", "V4", WHY, model=repeat(("ft:gpt-4o:", 1), ("x", n)))
