"""Cases for splitting, and for drawing sequences under a seed."""

from .draft import Cases, Draft


def cases() -> Cases:
    split = Draft("split", items=list(range(10)), ratios=[0.5, 0.5])
    why = "Each part but the last is its own ratio, rounded down, and none is empty."
    for count in (19, 20, 39):
        name = f"grid/n{count}-0.85-0.1-0.05"
        yield split(name, "P1", why, items=list(range(count)), ratios=[0.85, 0.1, 0.05])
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
    yield from _draw()


def _draw() -> Cases:
    draw = Draft("draw", patterns=[[1, 2, 3], [6, 5, 6], [1]], count=12, seed=1)
    yield draw("seed5489", "P4", "Draw k, modulo the number of patterns.", seed=5489)
    for size in (4, 7):
        why = "The remainder picks the pattern, not a scaled or shifted draw."
        yield draw(f"patterns{size}", "P4", why, patterns=[[n] for n in range(size)])
    yield draw("one", "P4", "The first draw is used.", count=1)
    yield draw("refill", "S1", "The generator refills after 624 draws.", count=700)
    yield draw("repeated", "P4", "Equal patterns count twice.", patterns=[[1], [1], [], [2]])
