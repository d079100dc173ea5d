"""Cases for whole texts: the two stories, the project's own texts, and a user's."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product

from tokenwindow_reference.tables import CONVENTIONS
from tokenwindow_reference.tables import ENCODINGS as DEFINITIONS

from ..fixtures.case import Case
from .draft import ALL_ENCODINGS, ENCODINGS, Cases, Draft, pinned, prefix_for
from .own_texts import EVERYDAY, WRITTEN
from .rows import CONVENTION

Setting = tuple[int, int]  # a max_length and a stride

STORIES = ("the-verdict", "queen-of-spades")
DEFAULT_SETTINGS = [(4, 4), (256, 128)]
SAMPLED = [(1, 4), (4, 1), (2, 2), (8, 2), (256, 128), (256, 256), (1024, 1)]
MAX_LISTED_IDS = 200_000
AROUND_CR = "\r".join(["", *map(chr, range(128)), ""])
COMMON_SCRIPTS = "ПриветМир №1 ①０'s\u3000か\u3099カ 한글→Ａｂ"


def cases(add_tokens: Callable[[str, str], list[int]]) -> Cases:
    for name in STORIES:
        count = len(add_tokens(name, "gpt2"))
        yield _read(name)
        yield from _from_ids(name, "gpt2")
        yield from window_cases(name, "gpt2", count, [(4, 4)], batch_size=8, seed=123)
        for setting in SAMPLED:
            yield from sample_cases(name, "gpt2", count, setting)
    yield from _published()
    for name in WRITTEN:
        count = len(add_tokens(name, "gpt2"))
        windows = window_cases(name, "gpt2", count, [(4, 4)], batch_size=8, seed=123)
        yield from (replace(case, headline=None) for case in (*file_cases(name, "gpt2"), *windows))
    others = [*product(WRITTEN, ENCODINGS[1:]), ("medley", "gpt2")]
    for name, encoding in others:
        add_tokens(name, encoding)
        yield from both_ways(name, encoding)
    yield from _everyday(add_tokens)
    yield from map(pinned, _in_each_convention())


def both_ways(name: str, encoding: str) -> Cases:
    suffix = "" if encoding == "gpt2" else f"/{encoding}"
    for case in file_cases(name, encoding):
        if case.op in ("encode", "decode"):
            yield replace(case, id=case.id + suffix, headline=None)


def with_edges(settings: list[Setting], count: int) -> list[Setting]:
    """The default settings gain a stride at which the last window just fits, and one past it."""
    edges = [(4, count - 5), (4, count - 4)] if count > 5 else [(1, 1)]
    return list(dict.fromkeys(settings + edges)) if settings == DEFAULT_SETTINGS else settings


def file_cases(name: str, encoding: str) -> Cases:
    yield _read(name)
    yield from _from_ids(name, encoding)
    decode = Draft("decode", f"texts/{name}", tokens=_ids(name, encoding), encoding=encoding)
    case = decode("decode", "D1", "The IDs give the text back.")
    yield replace(case, expected={"hex": {"$hex": name}, "text": {"$text": name}})


def window_cases(
    name: str, encoding: str, count: int, settings: Iterable[Setting], batch_size: int, seed: int
) -> Cases:
    for number, (length, stride) in enumerate(settings):
        prefix = f"texts/{name}/l{length}-s{stride}"
        total = len(range(0, count - length, stride))
        shown = []
        if total * length <= MAX_LISTED_IDS:
            windows = Draft("windows", prefix, tokens=_ids(name, encoding))
            why = "Every window and target of the text."
            shown.append(windows("windows", "W2", why, max_length=length, stride=stride))
        else:
            shown += sample_cases(name, encoding, count, (length, stride))
        yield from _headlined(shown, "windows", number == 0)
        if 0 < total <= MAX_LISTED_IDS:
            yield from _headlined(
                batch_cases(prefix, total, batch_size, seed), "batches", number == 0
            )


def _read(name: str) -> Case:
    case = Draft("read", f"texts/{name}")("read", "R1", "The file's text.", hex={"$hex": name})
    return replace(case, expected={"text": {"$text": name}})


def _ids(name: str, encoding: str) -> dict[str, str]:
    return {"$tokens": f"{name}.{encoding}"}


def _headlined(cases: list[Case], headline: str, wanted: bool) -> list[Case]:
    return [replace(cases[0], headline=headline if wanted else None), *cases[1:]]


def _from_ids(name: str, encoding: str) -> Cases:
    prefix, ids = f"texts/{name}", _ids(name, encoding)
    encode = Draft("encode", prefix, text={"$text": name}, encoding=encoding, special="allow")
    again = Draft("roundtrip", prefix, tokens=ids, encoding=encoding)
    for case in (
        encode("encode", "E1", "Every ID of the text."),
        again("roundtrip", "E1", "Decoded and encoded again, the IDs are the same."),
    ):
        yield replace(case, expected={"tokens": ids}, headline="tokens")


def sample_cases(name: str, encoding: str, count: int, setting: Setting) -> Cases:
    length, stride = setting
    last = len(range(0, count - length, stride)) - 1
    window = Draft("window", f"texts/{name}/l{length}-s{stride}", tokens=_ids(name, encoding))
    for index in sorted({0, min(1, last), last // 2, last}):
        why = "The count, and a sample of the rows."
        yield window(f"row{index}", "W6", why, max_length=length, stride=stride, index=index)


def batch_cases(prefix: str, count: int, batch_size: int, seed: int) -> list[Case]:
    batches = Draft(
        "batches",
        prefix,
        count=count,
        batch_size=batch_size,
        drop_last=True,
        seed=None,
        epoch=0,
        rank=None,
        world_size=None,
    )
    return [
        batches("batches", "B2", "The full batches, in order."),
        batches("batches-keep-last", "B1", "Every batch, in order.", drop_last=False),
        batches(f"batches-seed{seed}", "S3", "The batches as PyTorch shuffles them.", seed=seed),
    ]


def _published() -> Cases:
    yield Draft("pipeline", "texts/the-verdict")(
        "pipeline",
        "B4",
        "The whole way from the text to shuffled batches.",
        text={"$text": "the-verdict"},
        encoding="gpt2",
        max_length=4,
        stride=4,
        batch_size=8,
        drop_last=True,
        seed=123,
        epochs=1,
    )
    yield Draft("instruction_batches", "texts/instruction-data")(
        "batches",
        "I5",
        "The 116 batches of Raschka's chapter 7.",
        hex={"$hex": "instruction-data"},
        ratios=[0.85, 0.1, 0.05],
        encoding="gpt2",
        max_length=1024,
        batch_size=8,
        drop_last=True,
        seed=123,
    )


def _everyday(add_tokens: Callable[[str, str], list[int]]) -> Cases:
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


def _in_each_convention() -> Cases:
    for story, (name, row) in product(STORIES, CONVENTIONS.items()):
        stream = {"tokens": {"$tokens": f"{story}.gpt2"}, "max_length": 256}
        stride = 192 if row["stride"] == "given" and row["order"] == "sliding" else None
        steps = 4 if row["order"] == "random" else None
        why = "Every batch of the story."
        yield CONVENTION(
            f"{name}/{story}", "K3", why, name=name, **stream, stride=stride, steps=steps
        )
        if row["order"] == "sliding":
            stride = stride or 256 + (row["stride"] == "length+1")
            rows = Draft("rows", **stream, stride=stride, **row["options"])
            yield rows(f"{story}/{name}", "O2", "Every row of the story.")
