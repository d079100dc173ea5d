"""Cases for reading a file."""

from itertools import product

from .draft import Cases, Draft

KEPT = {
    "empty": "",
    "final-newline": "a\n",
    "no-final-newline": "a",
    "blank-lines": "\n\na\n\n\n\nb\n\n",
    "outer-spaces": " \t a \t ",
    "trailing-spaces": "a  \nb\t\n",
    "zero": "0",
    "nul": "\0a\0b\0",
    "control-z": "a\x1ab\x1a",
    "controls": "".join(map(chr, [*range(13), *range(14, 32), *range(127, 160)])),
    "other-line-ends": "a\vb\fc\x1cd\x1ee\x85f\u2028g\u2029h",
    "not-normalised": "e\u0301 \u00e9 \ufb01 \u212b \uff21 \u1112\u1161\u11ab \u00a0\u00ad\u200b",
    "replacement-character": "a\ufffdb",
    "noncharacters": "\ufffe\uffff\ufdd0\U0010ffff",
    "each-length": "\x7f\x80\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0001f992",
    "escapes": "\\r\\n \\u0041 &amp; %41",
    "starts-like-bom": "\ufefb\uff3f\u00ef\u00bb\u00bf",
    "ends-like-bom": "\ufffb\ufeff",
}
BOMS = {
    "bom": "\ufeffa",
    "bom-alone": "\ufeff",
    "bom-twice": "\ufeff\ufeffa",
    "bom-inside": "a\ufeffb\n\ufeffc\ufeff",
    "bom-after-space": " \ufeffa",
    "bom-and-crlf": "\ufeff\r\na\r\n",
    "bom-then-like-bom": "\ufeff\ufefb",
}
ILL_FORMED = {
    "latin-1": "636166e9",
    "windows-1252": "93619420",
    "utf-16-le": "fffe61006200",
    "utf-16-be": "feff00610062",
    "utf-32": "fffe000061000000",
    "stray-tail": "618062",
    "extra-tail": "c3a9a9",
    "cut-two": "61c3",
    "cut-three": "61e282",
    "cut-four": "61f09fa6",
    "cut-inside": "e28261",
    "cut-by-newline": "c30aa9",
    "half-bom": "efbb",
    "after-bom": "efbbbfff",
    "overlong-nul": "c080",
    "overlong-two": "c1bf",
    "overlong-three": "e09fbf",
    "overlong-four": "f08fbfbf",
    "high-surrogate": "eda080",
    "low-surrogate": "edbfbf",
    "surrogate-pair": "eda0bdedb880",
    "past-unicode": "f4908080",
    "lead-past-f4": "f5808080",
    "five-bytes": "f888808080",
}


def cases() -> Cases:
    read = Draft("read")
    for name, text in KEPT.items():
        yield read(name, "R1", "Nothing is trimmed, dropped or replaced.", hex=text.encode().hex())
    for name, text in BOMS.items():
        yield read(name, "R2", "Only one BOM goes, at the very start.", hex=text.encode().hex())
    for length in (1, 2, 3):
        for names in product(("cr", "lf"), repeat=length):
            ends = "".join({"cr": "\r", "lf": "\n"}[name] for name in names)
            why = "CR LF is one line end and a lone CR is another, wherever they stand."
            yield read("-".join(names), "R3", why, hex=f"{ends}a{ends}b{ends}".encode().hex())
    mixed = b"a\r\nb\rc\nd\r\n"
    yield read("mixed-line-ends", "R3", "A file may mix its line ends.", hex=mixed.hex())
    for name, data in ILL_FORMED.items():
        why = "Bytes that are not UTF-8 are refused, never repaired or guessed at."
        yield read(f"invalid/{name}", "R4", why, hex=data)
