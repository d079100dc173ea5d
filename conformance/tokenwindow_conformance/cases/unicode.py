"""Cases that show which class a port puts a character in."""

from collections.abc import Iterable

from tokenwindow_reference.tables import CLASSES

from .draft import Cases, Draft, prefix_for

PER_CASE = 48
BASIC = ("letter", "number", "space")

# Only white space joins the newlines, and anything but a letter or number takes the apostrophe.
# Where digits go in threes, a number also shifts the groups of 1234.
CONTEXTS = {
    "gpt2": (BASIC, "\n\n{0}'s"),
    "cl100k_base": (BASIC, " {0}'s{0}1234"),
    "o200k_base": ((*BASIC, "mark"), " {0}'s{0}1234"),
}


def cases() -> Cases:
    for encoding, (classes, context) in CONTEXTS.items():
        prefix = prefix_for("encode", encoding) + "/unicode"
        encode = Draft("encode", prefix, text="", encoding=encoding, special="allow")
        ranges = [bounds for name in classes for bounds in CLASSES[name]]
        edges = {p for first, last in ranges for p in (first - 1, first, last, last + 1)}
        why = "Both edges of each range of Unicode 16.0, and their neighbours outside it."
        yield from _in_groups(encode, "edges", why, edges, context)

        suspects = {0x1C, 0x1D, 0x1E, 0x1F, 0x180E, 0x200B, 0x2060, 0xFEFF}
        spaces = {p for first, last in CLASSES["space"] for p in range(first, last + 1)}
        for point in sorted(spaces | suspects):
            why = "Hosts disagree on what white space is; the spec's is White_Space."
            text = "a {0}b\n\n{0}'s  {0}.{0}\n".format(chr(point))
            yield encode(f"space/{point:04x}", "E3", why, text=text)

        if encoding == "gpt2":
            middles = {(first + last) // 2 for first, last in ranges}
            sweep = {*range(0x250), *range(0, 0x34000, 127), *range(0x34000, 0x110000, 8191)}
            why = "Characters inside the ranges and between them, in every plane."
            yield from _in_groups(encode, "inside", why, (middles | sweep) - edges, context)
        if encoding == "o200k_base":
            cased = {p for name in ("upper", "lower") for bounds in CLASSES[name] for p in bounds}
            why = "Both edges of each range of capitals and small letters."
            yield from _in_groups(encode, "case", why, cased, " a{0}a'S")


def _in_groups(encode: Draft, kind: str, why: str, points: Iterable[int], context: str) -> Cases:
    scalars = sorted(point for point in points if not 0xD800 <= point <= 0xDFFF)
    for start in range(0, len(scalars), PER_CASE):
        group = scalars[start : start + PER_CASE]
        text = "".join(context.format(chr(point)) for point in group)
        yield encode(f"{kind}/{group[0]:04x}", "E3", why, text=text)
