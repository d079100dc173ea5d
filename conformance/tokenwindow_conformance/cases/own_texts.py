"""The project's own fixed texts. Most are kept in fixtures/texts/; three are generated."""

from ..fixtures.read import BUNDLED
from .draft import Dice

WRITTEN = ("scripts", "emoji", "code", "digits", "white-space")
EVERYDAY = ("prose", "programs")
# In some vocabulary, each has a token that holds part of a character and something beside it.
STRADDLING = (
    " 装| á| ░| о| 😀|ザ機|ב士|еВ| 年| ο| 🇺| ा|消다|Ф회|ា|արլ|小क| เุ| ĩ|ءգ| 😍|សក"
    "| особое приложение|龘|龍喚士|サーティワン"
)


def contents() -> dict[str, bytes]:
    written = {
        name: (BUNDLED / "texts" / f"{name}.txt").read_bytes() for name in (*WRITTEN, *EVERYDAY)
    }
    lines = [line for name in WRITTEN for line in written[name].decode().split("\n")]
    medley = Dice(4).text([line + end for line in lines for end in ("", " ", "\n")], 1600)
    rare_words = [chr(0x4E00 + n) + chr(0x5E00 + n) for n in range(600)]
    straddling = "\n".join([*rare_words, *STRADDLING.split("|"), "─" * 100, "电脑" * 40])
    made = {"medley": medley, "ascii-pairs": _ascii_pairs(), "straddling": straddling}
    return written | {name: text.encode() for name, text in made.items()}


def _ascii_pairs() -> str:
    """A de Bruijn sequence: every two characters stand in a row once. R3 would change a CR."""
    codes = [code for code in range(128) if code != ord("\r")]
    sequence = []
    for at, first in enumerate(codes):
        sequence.append(first)
        for second in codes[at + 1 :]:
            sequence += [first, second]
    return bytes(sequence + codes[:1]).decode()
