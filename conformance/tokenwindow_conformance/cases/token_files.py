"""Cases for opening token files, sound and damaged, in the three layouts."""

import re
from typing import Any

from tokenwindow_reference.extras.layouts import NPY_TYPES

from ..fixtures.placeholders import repeat
from ..protocol.arguments.specimens import bare, llm_c, npy, sidecar
from ..protocol.arguments.values import MAX_ID
from .draft import Cases, Draft

IDS = [464, 20013, 0, 65535, 32768]
WIDE_IDS = [83, 65536, 100257, MAX_ID, 2**31]
BODY, WIDE_BODY = bare(IDS), bare(WIDE_IDS, 4)
LLAMA = {"magic": 20240801, "version": 7}
OPEN = Draft("token_file", hex=BODY.hex(), sidecar=None, width=None)
PARTS = Draft(
    "token_file_parts", hex="", sidecar=None, width=None, ratios=[0.6, 0.4], max_length=2, stride=3
)


def hexed(data: bytes) -> Any:
    """The bytes in hex, with a header's long run of filler folded."""
    if not (run := re.search(rb"(\0| )\1{39,}", data)):
        return data.hex()
    before, after = data[: run.start()].hex(), data[run.end() :].hex()
    return repeat((before, 1), (run[1].hex(), len(run[0])), (after, 1))


def cases() -> Cases:
    for group in (_bare, _sidecars, _llm_c, _npy, _parts):
        yield from group()


def _bare() -> Cases:
    yield OPEN("bare/two-bytes", "F3", "With no sidecar, IDs are unsigned and two bytes wide.")
    yield OPEN("bare/four-bytes", "F3", "The caller may say four.", hex=WIDE_BODY.hex(), width=4)
    yield OPEN("bare/empty", "F3", "An empty file has no IDs.", hex="")
    yield OPEN("bare/one-id", "F7", "A file may be shorter than any magic number.", hex="88d8")
    yield OPEN("bare/odd-size", "F3", "Half an ID is damage.", hex=BODY[:-1].hex())
    yield OPEN("bare/odd-size-for-four", "F3", "Half an ID is damage.", width=4)
    why = "Only a whole magic number makes a header."
    yield OPEN("bare/nearly-llm.c", "F7", why, hex=(llm_c(0, 20240521)[:12]).hex())
    yield OPEN("bare/nearly-npy", "F7", why, hex=b"\x93NUMPZ".hex())


def _sidecars() -> Cases:
    wide = sidecar(encoding="cl100k_base", width=4).hex()
    why = "The sidecar gives the width, and no ID is cut to 16 bits."
    yield OPEN("sidecar/four-bytes", "F3", why, hex=WIDE_BODY.hex(), sidecar=wide)
    yield OPEN("sidecar/same-width", "F7", why, hex=WIDE_BODY.hex(), sidecar=wide, width=4)
    yield OPEN("sidecar/other-width", "F7", why, hex=WIDE_BODY.hex(), sidecar=wide, width=2)
    yield OPEN(
        "sidecar/empty-file", "F3", "No IDs are fine.", hex="", sidecar=sidecar(count=0).hex()
    )
    for name, start in {"llm.c": llm_c(0), "npy": npy("<u2", (0,))}.items():
        why = "With a sidecar, a magic number is only IDs."
        yield OPEN(f"sidecar/like-{name}", "F7", why, hex=start[:10].hex(), sidecar=sidecar().hex())
    sound = {
        "plain": sidecar(),
        "other-keys": sidecar(note=[1]),
        "own-encoding": sidecar(encoding="mine"),
        "saved-by-an-editor": b"\xef\xbb\xbf" + sidecar().replace(b",", b",\r\n "),
    }
    damaged = {
        "count-high": sidecar(count=6),
        "count-low": sidecar(count=4),
        "count-string": sidecar(count="5"),
        "width-string": sidecar(width="2"),
        "width-1": sidecar(width=1, count=10),
        "format-2": sidecar(format=2),
        "format-true": sidecar(format=True),
        "encoding-null": sidecar(encoding=None),
        "no-count": sidecar().replace(b"count", b"total"),
        "pending": b'{"format":1,"pending":true}\n',
        "cut": sidecar()[:-2],
        "empty": b"",
        "array": b"[1]",
        "not-utf8": sidecar().replace(b"gpt2", b"\xe9"),
    }
    for name, data in sound.items():
        yield OPEN(f"sidecar/{name}", "F3", "This sidecar is sound.", sidecar=data.hex())
    for name, data in damaged.items():
        yield OPEN(f"sidecar/bad/{name}", "F3", "A bad sidecar is refused.", sidecar=data.hex())


def _llm_c() -> Cases:
    files = {
        "gpt2": llm_c(5) + BODY,
        "llama": llm_c(5, **LLAMA) + WIDE_BODY,
        "no-ids": llm_c(0),
        "rest-of-header-ignored": llm_c(5)[:-1] + b"\7" + BODY,
        "bad/cut-ids": llm_c(5) + BODY[:-2],
        "bad/extra-ids": llm_c(4) + BODY,
        "bad/cut-header": llm_c(0)[:-2],
        "bad/magic-alone": llm_c(0)[:4],
        "bad/negative-count": llm_c(-1),
        "bad/version-2": llm_c(5, version=2) + BODY,
        "bad/version-of-other-magic": llm_c(5, version=7) + WIDE_BODY,
        "bad/llama-version-1": llm_c(5, 20240801) + WIDE_BODY,
    }
    for name, data in files.items():
        yield OPEN(
            f"llm.c/{name}", "F8", "The header is checked, never read as IDs.", hex=hexed(data)
        )
    for width in (2, 4):
        why = "The caller's width must be the header's."
        yield OPEN(f"llm.c/width-{width}", "F7", why, hex=hexed(files["llama"]), width=width)


def _npy() -> Cases:
    files = {}
    for kind in NPY_TYPES:
        width = int(kind[2])
        largest = min(MAX_ID, 2 ** (8 * width - (kind[1] == "i")) - 1)
        files[kind[1:]] = npy(kind, (3,)) + bare([1, largest, 0], width)
        if kind[1] == "i":
            files[f"bad/negative-{kind[1:]}"] = npy(kind, (2,)) + bare([1, -1], width)
    reordered = "{'shape': (5,), 'fortran_order': True, 'descr': '<u2'}"
    files |= {
        "no-ids": npy("<u2", (0,)),
        "version-2": npy("<u2", (5,), version=2) + BODY,
        "version-3": npy("<u2", (5,), version=3) + BODY,
        "other-order": npy("", (), text=reordered, align=16) + BODY,
        "long-header": npy("<u2", (5,), align=512) + BODY,
        "no-padding": npy("<u2", (1,), align=1) + bare([7]),
        "bad/empty-header": b"\x93NUMPY\1\0\0\0",
        "bad/past-32-bits": npy("<i8", (1,)) + bare([2**32], 8),
        "bad/past-63-bits": npy("<u8", (1,)) + bare([2**63 + 1], 8),
        "bad/floats": npy("<f4", (5,)) + WIDE_BODY,
        "bad/booleans": npy("|b1", (2,)) + b"\0\1",
        "bad/big-endian": npy(">u2", (5,)) + BODY,
        "bad/two-dimensions": npy("<u2", (5, 1)) + BODY,
        "bad/no-dimensions": npy("<u2", ()) + BODY[:2],
        "bad/cut-ids": npy("<u2", (6,)) + BODY,
        "bad/extra-ids": npy("<u2", (4,)) + BODY,
        "bad/cut-header": npy("<u2", (0,))[:-2],
        "bad/magic-alone": npy("<u2", (0,))[:6],
        "bad/version-4": npy("<u2", (5,), version=4) + BODY,
        "bad/no-dictionary": npy("", (), text="tokens") + BODY,
        "bad/header-too-long": npy("<u2", (5,), align=16384) + BODY,
    }
    for name, data in files.items():
        yield OPEN(f"npy/{name}", "F9", "Only a flat array of IDs opens.", hex=hexed(data))
    fields = "{'descr': '<u2', 'fortran_order': False, 'shape': (1,), }"
    for length in (10_000, 10_001):
        head = b"\x93NUMPY\1\0" + length.to_bytes(2, "little") + fields.encode()
        file = repeat((head.hex(), 1), ("20", length - len(fields) - 1), ("0a0700", 1))
        yield OPEN(f"npy-header-{length}", "F9", "A header has at most 10,000 bytes.", hex=file)
    why = "The caller's width must be the header's."
    yield OPEN("npy/other-width", "F7", why, hex=hexed(files["u4"]), width=2)


def _parts() -> Cases:
    narrow = list(range(100, 117))
    why = "A part starts at its own offset past the header, and ends where the next begins."
    yield PARTS("bare/two", "F10", why, hex=hexed(bare(narrow)))
    why = "A window never borrows from the next part."
    yield PARTS("short-part", "W4", why, hex=bare(narrow).hex(), ratios=[0.15, 0.85])
