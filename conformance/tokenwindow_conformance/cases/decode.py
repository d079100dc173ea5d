"""Cases for decoding, and for decoding and encoding again."""

from itertools import product

from tokenwindow_reference import Tokenizer

from ..protocol.arguments.values import MAX_EXACT
from .draft import ENCODINGS, Cases, Dice, Draft, prefix_for
from .read import ILL_FORMED, KEPT

# How many ordinary IDs there are, and the IDs at the edges of the special tokens and the gaps.
IDS = {
    "gpt2": (50256, [50255, 50256, 50257]),
    "p50k_base": (50281, [50255, 50256, 50257, 50280, 50281]),
    "cl100k_base": (100256, [*range(100255, 100262), 100275, 100276, 100277]),
    "o200k_base": (199998, [199997, 199998, 199999, 200000, 200017, 200018, 200019]),
}
# One byte from each range that UTF-8 tells apart.
LEADS = bytes.fromhex("80c1c2dfe0e1edeff0f1f4f5ff")
FOLLOWERS = bytes.fromhex("61808f909fa0bfc2")


def cases() -> Cases:
    yield from _bytes_to_text()
    for encoding in ENCODINGS:
        decode = Draft("decode", prefix_for("decode", encoding), tokens=[], encoding=encoding)
        again = Draft("roundtrip", prefix_for("roundtrip", encoding), tokens=[], encoding=encoding)
        count, edges = IDS[encoding]
        yield decode("empty", "D1", "No IDs are no bytes.")
        yield decode("id-zero", "D1", "ID 0 is a token like any other.", tokens=[0, 15, 0])
        yield decode("every-byte", "D1", "The first IDs are the bytes.", tokens=list(range(256)))
        for token in edges:
            why = "The vocabulary ends exactly here, and special tokens decode to their text."
            yield decode(f"edge/{token}", "D3", why, tokens=[64, token, 65])
        for token in (-1, -100, 2**18 + 64, 2**32 + 64, MAX_EXACT):
            why = "An unknown ID is never wrapped, skipped or counted from the end."
            yield decode(f"unknown/{token}", "D3", why, tokens=[64, token])
        dice = Dice(3)
        for number in range(2 if encoding == "gpt2" else 8):
            tokens = [dice.below(count) for _ in range(250)]
            why = "A seeded sample of the whole vocabulary."
            yield decode(f"sample/{number}", "D1", why, tokens=tokens[:100])
            yield again(f"sample/{number}", "E4", why, tokens=tokens)

    decode = Draft("decode", tokens=[64], encoding="gpt2")
    yield decode("cut-character", "D2", "A window can end in an emoji.", tokens=[5303, 12520])
    yield decode("split-character", "D2", "Bytes are joined first.", tokens=[12520, 99, 240])
    yield decode("spacing", "D1", "No space is tidied away.", tokens=[257, 764, 837, 705, 82, 220])
    yield decode("past-16-bits", "D3", "IDs are not cut to 16 bits.", tokens=[2**16 + 64])
    yield decode("r50k_base/alias", "V1", "r50k_base is GPT-2.", encoding="r50k_base")
    why = "A wrong type comes before an unknown ID."
    yield decode("invalid/type-before-unknown", "X4", why, tokens=[99999, "1"])


def _bytes_to_text() -> Cases:
    ranks = Tokenizer("gpt2").ranks
    decode = Draft("decode", tokens=[], encoding="gpt2")

    def ids(data: bytes) -> list[int]:
        return [ranks[bytes([byte])] for byte in data]

    for name, text in {**KEPT, "bom": "\ufeffa", "crlf": "a\r\nb\r"}.items():
        why = "Decoded text is not trimmed, normalised or read as a file is."
        yield decode(f"kept/{name}", "D2", why, tokens=ids(text.encode()))
    why = "One U+FFFD stands for each maximal ill-formed run."
    for name, data in ILL_FORMED.items():
        yield decode(f"ill-formed/{name}", "D2", why, tokens=ids(bytes.fromhex(data)))
    for lead in LEADS:
        runs = [bytes([lead, *rest]) for rest in product(FOLLOWERS, b"a\x80", b"a\xbf")]
        yield decode(f"ill-formed/lead-{lead:x}", "D2", why, tokens=ids(b" ".join(runs)))
