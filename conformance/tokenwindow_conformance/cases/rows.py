"""Cases for the window options, their accounting, and each convention by name."""

from itertools import product

from tokenwindow_reference.tables import CONVENTIONS

from ..protocol.arguments.values import MAX_EXACT, MAX_ID
from ..protocol.arguments.windows import DEFAULT_OPTIONS as DEFAULTS
from .draft import Cases, Draft

TAILS = ("drop", "short", "pad", "back")
LABELS = {"last_target": "ignore", "labels": True}
MAX_PADDED = 2**24
CONVENTION = Draft(
    "convention",
    name="book",
    tokens=list(range(10, 24)),
    max_length=3,
    batch_size=2,
    stride=None,
    steps=None,
    seed=1337,
    rank=0,
    world_size=1,
    end_of_text=50256,
)


def tokens(count: int) -> list[int]:
    return list(range(10, 10 + count))


def cases() -> Cases:
    shape = {"max_length": 3, "stride": 2, **DEFAULTS}
    yield from _rows(Draft("rows", tokens=tokens(9), **shape))
    stream = [9, 1, 2, 9, 3, 9, 9, 4, 5, 6, 9, 7]
    shape |= {"max_length": 4, "stride": 3, "start_id": None, "end_id": None}
    yield from _documents(Draft("document_rows", tokens=stream, **shape))
    sizes = {"token_count": 20, "max_length": 4, "stride": 3, "batch_size": 4}
    yield from _account(Draft("account_rows", **sizes, drop_last=False, **DEFAULTS))
    yield from _conventions()


def _rows(rows: Draft) -> Cases:
    yield rows("defaults", "O2", "With no option set, rows are the book's windows.")
    for last, tail in product(("next", "ignore"), TAILS[1:]):
        options = {"last_target": last, "tail": tail, "tokens": tokens(8), "stride": 3}
        yield rows(f"grid/{last}-{tail}/n8-s3", "O3", "Both sides of each boundary.", **options)
    for tail in ("pad", "back"):
        options = {"tail": tail, "overlap": "once", "tokens": tokens(8)}
        yield rows(f"once/next-{tail}-s2", "O4", "No token is scored twice.", **options)
        why = "Labels are not shifted, because the model shifts them."
        yield rows(f"labels/{tail}-once-s2", "O5", why, **options, **LABELS)
    yield rows("labels/drop", "O5", "Labels need no token beyond the row.", **LABELS)
    yield rows("labels/next", "O5", "Labels cannot hold the next token.", labels=True)

    why = "The prefix comes once, before the stream, and counts as a token."
    for prefix, count in ((0, 9), (MAX_ID, 3), (7, 2)):
        yield rows(f"prefix/{prefix}", "O1", why, prefix=prefix, tokens=tokens(count))
    yield rows("prefix/one-token", "O1", why, prefix=7, tokens=[10], tail="short")
    yield rows(
        "prefix/alone", "O3", "A prefix alone has no target.", prefix=7, tokens=[], tail="pad"
    )
    yield rows("prefix/labels", "O1", why, prefix=7, tail="back", overlap="once", **LABELS)
    yield rows("no-tokens", "O3", "No tokens give no row.", tokens=[], tail="pad", **LABELS)
    why = "Padding is ignored by its place, so the pad ID is still a target elsewhere."
    yield rows("pad-id-in-text", "O3", why, tokens=[7, 7, 1, 7, 7], tail="pad", pad_id=7)
    wide = [MAX_ID, 2**31, 65536, 0, 2**24 + 1]
    why = "Any 32-bit ID can stand beside -100."
    yield rows("wide-ids", "W5", why, tokens=wide, tail="pad", pad_id=MAX_ID)
    why = "A huge size takes no memory."
    yield rows("huge/length", "O3", why, max_length=MAX_EXACT, tail="short")
    yield rows("huge/stride", "O3", why, stride=MAX_EXACT, tail="back", overlap="once")
    why = "A row is the same when it is asked for alone, and an index never wraps round."
    row = Draft("row", tokens=tokens(9), max_length=3, stride=2, **DEFAULTS, index=3)
    yield row("back/3", "O6", why, tail="back", overlap="once")


def _documents(rows: Draft) -> Cases:
    yield rows("no-marks", "O9", "With neither ID, positions restart only with the row.")
    why = "The first token of a document is no target, and its position is 0."
    for mark in ("start_id", "end_id"):
        name, marked = mark.replace("_", "-"), {mark: 9}
        yield rows(f"{name}/next", "O8", why, **marked)
        yield rows(f"{name}/labels", "O8", why, **marked, **LABELS)
        padded = "Padding has position 0, whatever its ID."
        yield rows(f"{name}/padded", "O9", padded, **marked, tail="pad", pad_id=9)
    yield rows("both", "O8", why, start_id=2, end_id=4, max_length=11)
    yield rows("absent-mark", "O8", "A row's first label is ignored.", end_id=8, **LABELS)


def _account(account: Draft) -> Cases:
    why = "The figures are those of the rows that the options give."
    yield account("prefix", "A6", why, prefix=0, tail="back", overlap="once")
    yield account("labels", "A6", why, tail="pad", **LABELS)
    yield account("too-short", "O3", "One token has no target.", token_count=1, tail="short")
    why = "Large counts are exact, and nothing is built."
    yield account("huge", "A6", why, token_count=2**50 + 3, tail="back", overlap="once")
    yield account("most-padding", "X5", why, max_length=MAX_PADDED, tail="pad")
    why = "The counts must stay exact in every language."
    yield account("at-limit", "X5", why, token_count=MAX_EXACT, max_length=1, stride=1, **LABELS)
    yield account("past-limit", "X5", why, token_count=MAX_EXACT, stride=1)


def _conventions() -> Cases:
    for name, row in CONVENTIONS.items():
        chosen = {"name": name, "steps": 3 if row["order"] == "random" else None}
        yield CONVENTION(f"{name}/usual", "K1", row["summary"], **chosen)
        for stride in (2, 3, 4):
            why = "A convention fixes its stride, or takes the caller's."
            yield CONVENTION(f"{name}/stride-{stride}", "K2", why, **chosen, stride=stride)
    why = "A short row is filled to the longest of its batch."
    yield CONVENTION("perplexity/padded-batch", "O7", why, name="perplexity", batch_size=5)
    why = "The prefix is the caller's end of text."
    yield CONVENTION("lm-eval/own-prefix", "K1", why, name="lm-eval", end_of_text=0)
    why = "The prefix is added even where the tokens start with it."
    yield CONVENTION("lm-eval/prefix-twice", "O1", why, name="lm-eval", end_of_text=tokens(1)[0])
    why = "A pass stops at its end, and blocks start again."
    for name, steps in product(("book", "llm.c"), (1, 3)):
        yield CONVENTION(f"{name}/steps-{steps}", "K3", why, name=name, steps=steps)
    yield CONVENTION("book/idle-rank", "K3", "A rank may get no rows.", rank=5, world_size=6)
    yield CONVENTION("nanogpt/no-steps", "K3", "Random starts have no pass.", name="nanogpt")
