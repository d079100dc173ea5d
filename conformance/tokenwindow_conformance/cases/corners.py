"""Corners that no other case reaches. Each was found through wrong code that passed."""

from dataclasses import replace

from ..fixtures.placeholders import repeat
from ..protocol.arguments.specimens import bare, npy, sidecar
from .conventions import CONVENTION
from .documents import OVERLAP
from .draft import Cases, Dice, Draft, pinned
from .rows import DEFAULTS
from .sampling import RANDOM
from .token_files import OPEN


def cases() -> Cases:
    return map(pinned, (*_text(), *_rows(), *_files()))


def _text() -> Cases:
    split = Draft("split_text", ratios=[0.5, 0.5])
    why = "The bytes 80 and BF are the first and last that continue a character."
    yield split("first-tail-byte", "P2", why, text="ÀÀÀÀab")
    yield split("last-tail-byte", "P2", why, text="ÿÿÿÿab")
    encode = Draft("encode", "encode/long", encoding="gpt2", special="allow")
    why = "A long piece never joins the piece before it."
    yield encode("after-contraction", "E7", why, text=repeat(("'s", 1), ("tation", 20)))
    why = "What follows the end of a buffer can change several tokens before it."
    yield encode("late-change", "E7", why, text=repeat(("q", 2**16 - 5), ("oatineer", 1)))
    yield Draft("pack")("nul", "F1", "NUL is packed as it is.", files=["610062"], encoding="gpt2")
    file = repeat((b" information".hex(), 87_400))
    why = "The IDs do not depend on where a buffer of 1 MiB ends."
    yield Draft("pack")("long/mebibyte", "F4", why, files=[file], encoding="gpt2")


def _rows() -> Cases:
    yield RANDOM("one-step", "S4", "One step is enough.", steps=1)
    why = "The rank is checked whichever order the convention has."
    yield CONVENTION("invalid/random-rank", "K3", why, name="nanogpt", steps=1, rank=1)

    sizes = {"token_count": 20, "max_length": 3, "stride": 3, "batch_size": 2}
    account = Draft("account_rows", **sizes, drop_last=False, **DEFAULTS)
    yield account("mostly-unused", "A6", "Most of the text can be unused.", stride=20)
    why = "A stream too short to move a row back in is not padded."
    yield account("back-in-short-stream", "A6", why, max_length=30, tail="back")
    why = "Counts are exact up to 2^53 - 1, and refused beyond it."
    yield account("just-past-limit", "X5", why, token_count=2**52 + 2, max_length=2, stride=1)
    why = "The limit on padding holds where nothing is built, too."
    yield account("padding-at-limit", "X5", why, max_length=2**24, tail="pad")
    yield account("padding-past-limit", "X5", why, max_length=2**24 + 1, tail="pad")
    options = DEFAULTS | {"tail": "back", "start_id": None, "end_id": None}
    rows = Draft("document_rows", tokens=[1, 2, 3], max_length=5, stride=5, **options)
    yield rows("back-in-short-stream", "O9", "Only a padded row has positions for padding.")

    dice, why = Dice(5), "Rows of the same few IDs nearly overlap, and only some are listed."
    runs = [[2 + dice.below(2) for _ in range(16)] for _ in range(24)]
    pairs = [[run[:-1], run[1:]] for run in runs]
    yield OVERLAP("near-misses", "A5", why, train=pairs[:6], validation=pairs[6:])


def _files() -> Cases:
    why = "A sidecar's width is an integer."
    quoted = sidecar(width="2", count=1).hex()
    yield OPEN("sidecar-width-as-text", "F3", why, hex=bare([7]).hex(), sidecar=quoted)
    yield OPEN(
        "npy-empty-header", "F9", "A header cannot be empty.", hex=b"\x93NUMPY\1\0\0\0".hex()
    )
    tight = npy("<u2", (1,), align=1) + bare([7])
    yield OPEN("npy-no-padding", "F9", "A header's text can run to its end.", hex=tight.hex())
    fields = "{'descr': '<u2', 'fortran_order': False, 'shape': (1,), }"
    for length in (10_000, 10_001):
        head = b"\x93NUMPY\1\0" + length.to_bytes(2, "little") + fields.encode()
        data = repeat((head.hex(), 1), ("20", length - len(fields) - 1), ("0a0700", 1))
        yield OPEN(f"npy-header-{length}", "F9", "A header has at most 10,000 bytes.", hex=data)

    why = "Objects count towards the depth as arrays do, and only while they are open."
    for depth in (500, 501):
        start = '{"instruction":"","output":"","closed":[{},{}],"x":'
        parts = [(start, 1), ('{"a":', depth - 1), ("1", 1), ("}", depth)]
        data = repeat(*((text.encode().hex(), times) for text, times in parts))
        yield replace(Draft("entries")(f"objects-{depth}-deep", "I9", why, hex=data), since=2)
