"""Cases whose size is the point: buffers, integer widths, deep regexes and quadratic merging."""

from collections.abc import Iterator
from typing import Any

from ..fixtures.placeholders import repeat
from .batches import batches
from .draft import ENCODINGS, END_OF_TEXT, Cases, Draft, prefix_for

# Each unit is an odd number of bytes, so buffers of a power of two end at many places in it.
UNITS = {
    "words": "we'll  gazed\n\n\n 12345 é語🦒.\n/ \n x",
    "markers": f"and{END_OF_TEXT} \n\n",
    "no-spaces": "日本語、e\u0301's_12345|Ab",
    "blank-lines": "ab.\n\n\n \n\n",
}


def _hex(*parts: tuple[str, int]) -> Any:
    return repeat(*((text.encode().hex(), times) for text, times in parts))


def cases() -> Cases:
    yield from _read()
    for encoding in ENCODINGS:
        if encoding != "p50k_base":
            yield from _buffers(encoding)

    decode = Draft("decode", "decode/long", tokens=[], encoding="gpt2")
    why = "A character's tokens come together, however many IDs there are."
    yield decode("emoji", "D2", why, tokens=repeat(([12520, 99, 240], 45_000)))

    window = Draft("window", "window/long", tokens=repeat((list(range(7)), 20_000)), stride=1)
    why = "Counts and indices pass 16 bits, and the other windows are never built."
    yield window("dense", "W6", why, max_length=1024, index=138_975)
    yield window("far", "W6", why, max_length=2, stride=65_537, index=2)
    why = "Indices pass 16 bits, and no draw is rejected or rounded."
    yield batches("long/shard", "S2", why, count=300_000, seed=123, rank=7, world_size=1000)
    yield batches("long/shuffle", "S3", why, count=12_000, batch_size=5000, seed=123)

    for encoding in ENCODINGS:
        for name, text in _pieces(encoding):
            prefix = prefix_for("encode", encoding) + "/long"
            why = "One huge piece must not overflow a regex, be cut short, or take quadratic time."
            yield Draft("encode", prefix)(
                name, "E7", why, text=text, encoding=encoding, special="allow"
            )


def _read() -> Cases:
    read = Draft("read", "read/long")
    why = "A buffer may end inside a character, or between CR and LF."
    yield read("crlf", "R3", why, hex=_hex(("a", 1), ("\r\n", 40_000)))
    yield read("characters", "R1", why, hex=_hex(("a", 1), ("🦒", 20_000)))
    why = "A buffer may end after any byte of a character or a line end."
    yield read("crlf-aligned", "R3", why, hex=_hex(("\r\n", 40_000)))
    yield read("every-offset", "R1", why, hex=_hex(("a\r\né語🦒\r", 8200)))
    yield read("bom-at-buffer-start", "R2", "Only the first goes.", hex=_hex(("\ufeffa", 20_000)))
    why = "The whole file is checked, not a sample from its start."
    yield read("invalid-at-end", "R4", why, hex=repeat(("61", 70_000), ("e9", 1)))


def _buffers(encoding: str) -> Cases:
    encode = Draft("encode", prefix_for("encode", encoding) + "/long")
    pack = Draft("pack", prefix_for("pack", encoding) + "/long")
    why = "The IDs do not depend on where a buffer ends."
    for name, unit in UNITS.items():
        times = 70_000 // len(unit)
        text = repeat((unit, times))
        yield encode(name, "E7", why, text=text, encoding=encoding, special="allow")
        if encoding == "gpt2" or name == "words":
            yield pack(name, "F4", why, files=[_hex((unit, times))], encoding=encoding)
    why = "A special token is found however late it comes."
    late = repeat(("a ", 35_000), (END_OF_TEXT, 1))
    yield encode("late-marker", "E6", why, text=late, encoding=encoding, special="reject")


def _pieces(encoding: str) -> Iterator[tuple[str, Any]]:
    if encoding == "gpt2":
        yield "digits", repeat(("1", 1), ("90", 10_000))
        yield "punctuation", repeat(("!", 1), ("-", 20_000))
        yield "newlines", repeat(("a", 1), ("\n", 70_001), ("b", 1))
        yield "letters", repeat(("b", 1), ("a", 99_999))
        yield "million-spaces", repeat((" ", 1_000_000), ("a", 1))
    else:
        yield "letters", repeat(("b", 1), ("a", 20_000))
        yield "spaces", repeat((" ", 20_000), ("a", 1))
