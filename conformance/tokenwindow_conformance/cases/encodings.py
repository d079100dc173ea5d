"""Cases for encodings that add special tokens to another, and for damaged vocabulary files."""

from tokenwindow_reference.tables import ENCODINGS as DEFINITIONS

from ..fixtures.placeholders import repeat
from .draft import ENCODINGS, Cases, Draft, pinned, prefix_for

# Each such encoding's base, and the IDs on both sides of its ends.
BASES = {"p50k_edit": "p50k_base", "o200k_harmony": "o200k_base"}
EDGES = {"p50k_edit": [50280, 50283, 50284], "o200k_harmony": [199997, 201087, 201088]}
# The bytes of each .tiktoken file before its last line. Cut there, the file still parses.
BEFORE_LAST_LINE = {"p50k_base": 836_143, "cl100k_base": 1_681_106, "o200k_base": 3_613_906}
P50K_BYTES = 836_186


def cases() -> Cases:
    for encoding, base in BASES.items():
        yield from _encoding(encoding, base)
    yield from _reserved()
    for encoding in ENCODINGS:
        yield from _damage(encoding)


def _encoding(encoding: str, base: str) -> Cases:
    markers = DEFINITIONS[encoding]["special_tokens"]
    named = [marker for marker in markers if "reserved" not in marker]
    text = "a".join(named)
    encode = Draft("encode", f"encode/{encoding}", text=text, encoding=encoding, special="allow")
    yield encode("special/allow", "E5", "It has special tokens of its own.")
    yield encode("special/ordinary", "E6", "They can be plain text.", special="ordinary")
    yield encode("special/reject", "E6", "Each is rejected.", text=named[2], special="reject")
    why = "The encoding that shares its ranks does not get its special tokens."
    yield encode("special/not-in-base", "V1", why, encoding=base)
    for name in ("code", "scripts", "digits", "the-verdict", "queen-of-spades"):
        why = "Its pattern and ranks are those of its base."
        yield pinned(encode(f"texts/{name}", "V1", why, text={"$text": name}))

    decode = Draft("decode", f"decode/{encoding}", tokens=[], encoding=encoding)
    yield decode("special", "D1", "Each has its text.", tokens=[markers[name] for name in named])
    why = "The encoding that shares its ranks does not decode its special tokens."
    own = min(set(markers.values()) - set(DEFINITIONS[base]["special_tokens"].values()))
    yield decode("special/not-in-base", "D3", why, tokens=[own], encoding=base)
    for token in EDGES[encoding]:
        yield decode(f"edge/{token}", "D3", "The vocabulary ends exactly here.", tokens=[token])
    files = ["61", named[-1].encode().hex()]
    pack = Draft("pack", f"pack/{encoding}", files=files, encoding=encoding)
    yield pack("two", "F2", "The width follows the largest ID.")


def _reserved() -> Cases:
    encoding = "o200k_harmony"
    encode = Draft("encode", f"encode/{encoding}/reserved", encoding=encoding, special="allow")
    edges = (199999, 200000, 200001, 200002, 200004, 200009, 200011, 200012, 200013, 201087, 201088)
    text = "".join(f"<|reserved_{number}|>" for number in edges)
    yield encode("edges", "V5", "Only the listed ranges are reserved.", text=text)
    text = "<|reserved_0200013|><|reserved_200013<|reserved_200014|><|reserved_|>"
    yield encode("near-misses", "V5", "A marker is matched exactly.", text=text)
    text = "<|reserved_200018|><|endofprompt|>"
    yield encode("two-names", "V5", "Both names give one ID.", text=text)
    yield encode("reject", "E6", "It is special too.", text="<|reserved_200500|>", special="reject")
    decode = Draft("decode", f"decode/{encoding}/reserved", encoding=encoding)
    yield decode("two-names", "V5", "The listed name wins.", tokens=[200017, 200018])
    everything = {"$range": [199998, 201088]}
    yield pinned(decode("all", "V5", "Every special token has its text.", tokens=everything))
    roundtrip = Draft("roundtrip", f"roundtrip/{encoding}/reserved", encoding=encoding)
    yield pinned(roundtrip("all", "V5", "Every special token has its ID.", tokens=everything))

    # In a mebibyte of markers, every place that looks like a cut is after a marker's digits.
    marker, why = "<|reserved_200013|>", "A marker is not cut after its digits."
    yield encode("long", "E7", why, text=repeat((marker, 60_000)))
    pack = Draft("pack", f"pack/{encoding}/reserved", encoding=encoding)
    yield pack("long", "F4", why, files=[repeat((marker.encode().hex(), 60_000))])


def _damage(encoding: str) -> Cases:
    prefix = prefix_for("vocabulary-file", encoding)
    load = Draft(
        "vocabulary_file", prefix, encoding=encoding, keep=None, offset=0, hex="", text="low tide"
    )
    yield load("sound", "V3", "A sound copy loads from any path.")
    yield load("empty", "V3", "A failed download can leave an empty file.", keep=0)
    why = "A cut file can still parse, and would give other IDs."
    yield load("cut", "V3", why, keep=BEFORE_LAST_LINE.get(encoding, 400_000))
    if encoding == "p50k_base":
        why = "The digest is of the bytes as they are, white space included."
        yield load("no-last-line-end", "V3", why, keep=P50K_BYTES - 1)
        yield load("last-line-end-altered", "V3", why, offset=P50K_BYTES - 1, hex=b"\r".hex())
    why = "A file of the right size can still be wrong."
    yield load("altered-at-start", "V3", why, offset=0, hex=b"J".hex())
    yield load("altered-within", "V3", why, offset=300_000, hex=b"0000".hex())
