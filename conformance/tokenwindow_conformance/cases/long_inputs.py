"""Cases whose size is the point: buffers, integer widths, deep regexes and quadratic merging."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from tokenwindow_reference.extras.strict_json import MAX_NESTING

from ..fixtures.placeholders import repeat
from ..protocol.arguments.specimens import npy
from ..protocol.arguments.values import END_OF_TEXT
from ..protocol.messages import Json
from .batches import batches
from .draft import ENCODINGS, Cases, Draft, pinned, prefix_for

# Each unit is an odd number of bytes, so buffers of a power of two end at many places in it.
UNITS = {
    "words": "we'll  gazed\n\n\n 12345 é語🦒.\n/ \n x",
    "markers": f"and{END_OF_TEXT} \n\n",
    "no-spaces": "日本語、e\u0301's_12345|Ab",
    "blank-lines": "ab.\n\n\n \n\n",
}
Q = 80  # the ID of "q", after which few words are still one token


def _hex(*parts: tuple[str, int]) -> Any:
    return repeat(*((text.encode().hex(), times) for text, times in parts))


def cases() -> Cases:
    yield from _read()
    yield from _json_limits()
    yield from _full_cache()
    for encoding in ENCODINGS:
        if encoding != "p50k_base":
            yield from _buffers(encoding)

    file = repeat((b" information".hex(), 87_400))
    why = "The IDs do not depend on where a buffer of 1 MiB ends."
    yield pinned(Draft("pack")("long/mebibyte", "F4", why, files=[file], encoding="gpt2"))

    file = _hex(("\n communication\r", 65_600))
    why = "Every buffer up to 1 MiB ends between a CR and its LF."
    yield pinned(Draft("pack")("long/mebibyte-crlf", "F4", why, files=[file], encoding="gpt2"))
    yield pinned(Draft("read")("long/mebibyte-crlf", "R3", why, hex=file))

    ids = repeat(("01000000", 70_000), ("ffffffff", 1))
    file = repeat((npy("<i4", (70_001,)).hex(), 1), (ids, 1))
    why = "A bad ID is refused however late it comes."
    yield Draft("token_file")("long/negative-id", "F9", why, hex=file, sidecar=None, width=None)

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
        yield "scripts", repeat(("théreabouts語𝒜ingд", 4000))
        yield "million-spaces", repeat((" ", 1_000_000), ("a", 1))
    else:
        yield "letters", repeat(("b", 1), ("a", 20_000))
        yield "spaces", repeat((" ", 20_000), ("a", 1))


def _full_cache() -> Cases:
    """More distinct pieces than a cache holds, none of them a token, and then some of them again.

    Those come at once, while the cache is still full of their kind: the first, and the latest.
    """
    encode = Draft("encode", "encode/long/cache", encoding="gpt2", special="allow")

    def numbers(first: int, stop: int) -> Json:
        return {"$joined": ["\n", {"$range": [first, stop]}]}

    def words(first: int, stop: int) -> Json:
        return {"$decoded": ["gpt2", {"$range": [first, stop, [], Q]}]}

    texts = {
        "first": [numbers(0, 3000), numbers(0, 300), words(256, 3000)],
        "many-numbers": [numbers(3000, 74_000), numbers(0, 3000), numbers(73_000, 74_000)],
        "many-words": [words(3000, 50_256), words(256, 3000), words(49_256, 50_256)],
        "last": [numbers(0, 3000), words(256, 3000)],
    }
    why = "A cache of pieces gives the same IDs before it is full, and after."
    for name, parts in texts.items():
        text = repeat(*((each, 1) for part in parts for each in (part, "\n")))
        yield pinned(encode(name, "E4", why, text=text))


def _entry_with(*parts: tuple[str, int], in_array: bool = False) -> Any:
    """An entry whose ignored key has these parts as its value."""
    opened = ("[" * in_array + '{"instruction":"a","output":"b","x":', 1)
    closed = ("}" + "]" * in_array, 1)
    return repeat(*((text.encode().hex(), count) for text, count in (opened, *parts, closed)))


def _json_limits() -> Cases:
    entries = Draft("entries", "entries/limits", hex="")
    why = "Nesting is counted from the outermost array or object."
    for in_array, depth in product((False, True), (MAX_NESTING, MAX_NESTING + 1, 100_000)):
        inner = depth - 1 - in_array
        file = _entry_with(("[", inner), ("]", inner), in_array=in_array)
        yield entries(f"{'array' if in_array else 'lines'}-{depth}-deep", "I9", why, hex=file)
    values = {
        "objects-too-deep": [('{"a":', MAX_NESTING), ("1", 1), ("}", MAX_NESTING)],
        "brackets-in-a-string": [('"\\"', 1), ("[{", 600), ('"', 1)],
        "many-shallow-arrays": [("[", 1), ("[],", 600), ("[]]", 1)],
        "5000-digits": [("9", 5000)],
        "huge-exponent": [("-1e999999", 1)],
        "last-key-counts": [('1,"output":7,"output":"c"', 1)],
        "replaced-surrogate": [('"\\ud800","x":1', 1)],
        "replaced-too-deep": [("[", MAX_NESTING), ("]", MAX_NESTING), (',"x":1', 1)],
        "escaped-backslash": [('"\\\\ud800","x":1', 1)],
    }
    for name, parts in values.items():
        yield entries(name, "I9", "JSON parsers differ here.", hex=_entry_with(*parts))
    why = "A huge number is not a string."
    yield entries("digits-as-output", "I1", why, hex=_entry_with(('1,"output":', 1), ("9", 5000)))
