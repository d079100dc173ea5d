"""Cases for splitting, and for drawing sequences under a seed."""

from itertools import product

from .draft import MAX_EXACT, NOT_INTEGERS, NOT_LISTS, NOT_SIZES, Cases, Draft

RATIOS = ([0.5, 0.5], [0.9, 0.1], [0.25, 0.75], [0.85, 0.1, 0.05], [0.35, 0.35, 0.3])
BAD_RATIOS = {
    "none": [],
    "one": [0.9999999999],
    "four": [0.25] * 4,
    "zero": [0, 0.5, 0.5],
    "negative": [-0.5, 1.5],
    "negative-last": [0.6, 0.6, -0.2],
    "sum-below": [0.5, 0.4],
    "sum-above": [0.5, 0.6],
    "sum-just-below": [0.5, 0.499999998],
    "sum-just-above": [0.5, 0.500000002],
    "percentages": [90, 10],
    "strings": ["0.5", "0.5"],
    "bare": 0.9,
    "null": None,
}


def cases() -> Cases:
    split = Draft("split", items=list(range(10)), ratios=[0.5, 0.5])
    for count, ratios in product((0, 1, 2, 3, 5, 9, 10, 11, 19, 20, 39), RATIOS):
        name = f"grid/n{count}-{'-'.join(map(str, ratios))}"
        why = "Each part but the last is its own ratio, rounded down, and none is empty."
        yield split(name, "P1", why, items=list(range(count)), ratios=ratios)
    for ratios in ([0.29, 0.71], [0.57, 0.43], [0.07, 0.93], [0.7, 0.3], [0.1, 0.7, 0.2]):
        why = "The product is a double: 100 x 0.29 is just under 29."
        yield split(f"doubles/{ratios[0]}", "P1", why, items=list(range(100)), ratios=ratios)
    why = "A sum within 1e-9 of 1 is accepted."
    yield split("sum-nearly-one", "P3", why, ratios=[0.5, 0.5000000005])
    yield split("sum-nearly-one-below", "P3", why, ratios=[0.7, 0.2, 0.1])
    yield split("entries", "P2", "Items may be of any type.", items=["a", [1], {"b": 2}, None])
    yield split("zeros", "P2", "A part of zeros is not empty.", items=[0, 0])
    why = "Items keep their order, and equal ones stay."
    yield split("order", "P2", why, items=[9, 3, 3, 2**32 - 1, 0, 9])
    yield from split.invalid("P3", ratios=BAD_RATIOS)
    yield split("invalid/before-too-short", "X4", "Ratios come first.", items=[], ratios=[0.5, 0.6])

    text = Draft("split_text", text="abcdefghij", ratios=[0.5, 0.5])
    texts = {
        "ascii": "one two three four",
        "two-byte": "éééééabcde",
        "astral": "🦒🦒🦒🦒abcd",
        "marks": "ae\u0301e\u0301e\u0301bcd",
        "line-ends": "\ufeffa\r\n\r\n \0b ",
        "zero": "00",
        "one-character": "🦒",
        "empty": "",
    }
    for name, value in texts.items():
        why = "Text is measured in code points: not bytes, UTF-16 units or graphemes."
        yield text(name, "P2", why, text=value)
    yield text("three-parts", "P1", "Text splits in three too.", text="語🦒é" * 7, ratios=RATIOS[3])
    yield from text.invalid("P3", ratios={"sum-below": [0.5, 0.4]})
    yield from _draw()


def _draw() -> Cases:
    draw = Draft("draw", patterns=[[1, 2, 3], [6, 5, 6], [1]], count=12, seed=1)
    for seed in (0, 1, 2, 5489, -1, 2**31, 2**32 + 1, MAX_EXACT):
        yield draw(f"seed{seed}", "P4", "Draw k, modulo the number of patterns.", seed=seed)
    for size in (1, 2, 4, 7, 300):
        why = "The remainder picks the pattern, not a scaled or shifted draw."
        yield draw(f"patterns{size}", "P4", why, patterns=[[n] for n in range(size)])
    yield draw("one", "P4", "The first draw is used.", count=1)
    yield draw("refill", "S1", "The generator refills after 624 draws.", count=700)
    yield draw("repeated", "P4", "Equal patterns count twice.", patterns=[[1], [1], [], [2]])
    yield draw("too-large", "X5", "Draws past the limit are refused.", count=100_000_001)
    yield from draw.invalid("P4", patterns={"none": [], **NOT_LISTS, "text": "ab"})
    yield from draw.invalid("X2", count=NOT_SIZES, seed=NOT_INTEGERS)
