"""What people really encode, in every encoding: prose, programs and all pairs of ASCII."""

from collections.abc import Callable
from dataclasses import replace

from tokenwindow_reference.tables import ENCODINGS as DEFINITIONS

from .draft import ALL_ENCODINGS, Cases, Draft, pinned, prefix_for
from .own_texts import EVERYDAY

AROUND_CR = "\r".join(["", *map(chr, range(128)), ""])
COMMON_SCRIPTS = "ПриветМир №1 ①０'s\u3000か\u3099カ 한글→Ａｂ"


def cases(add_tokens: Callable[[str, str], list[int]]) -> Cases:
    for encoding in ALL_ENCODINGS:
        prefix = prefix_for("encode", encoding)
        encode = Draft("encode", prefix, text="", encoding=encoding, special="allow")
        # Encodings that differ only in their special tokens share one file of IDs.
        file = DEFINITIONS[encoding]["file"]
        base = next(name for name in ALL_ENCODINGS if DEFINITIONS[name]["file"] == file)
        for name in EVERYDAY:
            add_tokens(name, base)
            case = encode(name, "E1", f"A page of everyday {name}.", text={"$text": name})
            yield replace(case, expected={"tokens": {"$tokens": f"{name}.{base}"}})
        why = "Every two ASCII characters in a row."
        yield pinned(encode("ascii-pairs", "E2", why, text={"$text": "ascii-pairs"}))
        yield pinned(encode("ascii-pairs-with-cr", "E2", why, text=AROUND_CR))
        if encoding == base:
            why = "A shortcut that starts late, from whole characters, must give the same IDs."
            yield pinned(encode("straddling", "E4", why, text={"$text": "straddling"}))
            why = "A pattern that is narrowed to the scripts in a text must keep their classes."
            yield encode("common-scripts", "E3", why, text=COMMON_SCRIPTS)
