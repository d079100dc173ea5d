"""Cases for the window options, and for their accounting."""

from itertools import product
from typing import Any

from tokenwindow_reference.extras.spans import MAX_PADDED
from tokenwindow_reference.tables import CONVENTIONS

from .draft import MAX_EXACT, MAX_ID, Cases, Draft

DEFAULTS: dict[str, Any] = CONVENTIONS["book"]["options"]
LAST_TARGETS = ("next", "ignore")
TAILS = ("drop", "short", "pad", "back")
LABELS = {"last_target": "ignore", "labels": True}
# Token counts and strides for length 3: too few, just enough, an exact fit, tails, and gaps.
SHAPES = ((1, 2), (2, 2), (3, 3), (4, 3), (7, 3), (8, 3), (7, 2), (8, 2), (5, 5), (6, 5), (7, 5))
BAD_ID = {"negative": -1, "past-32-bits": 2**32, "string": "4"}
BAD_SIZE = {"zero": 0, "fraction": 1.5}
BAD_OPTIONS: dict[str, dict[str, Any]] = {
    "prefix": BAD_ID | {"false": False},
    "last_target": {"unknown": "none", "null": None},
    "tail": {"upper-case": "PAD", "true": True},
    "pad_id": BAD_ID | {"null": None},
    "overlap": {"unknown": "never", "number": 1},
    "labels": {"zero": 0, "null": None},
}
WIDE_IDS = [MAX_ID, 2**31, 0, 2**24 + 1, 2**16, MAX_ID - 1, 2**31 - 1]


def tokens(count: int) -> list[int]:
    return list(range(10, 10 + count))


def cases() -> Cases:
    shape = {"max_length": 3, "stride": 2, **DEFAULTS}
    yield from _rows(Draft("rows", tokens=tokens(9), **shape))
    why = "Any 32-bit ID passes through unchanged."
    yield Draft("row", tokens=WIDE_IDS, **shape, index=0)("wide-ids", "W5", why)
    yield from _by_index(Draft("row", tokens=tokens(9), **shape, index=0))
    stream = [9, 1, 2, 9, 3, 9, 9, 4, 5, 6, 9, 7]
    shape |= {"max_length": 4, "stride": 3, "start_id": None, "end_id": None}
    yield from _documents(Draft("document_rows", tokens=stream, **shape))
    yield Draft("document_rows", tokens=WIDE_IDS, **shape)("wide-ids", "W5", why, end_id=2**31)
    sizes = {"token_count": 20, "max_length": 4, "stride": 3, "batch_size": 4}
    yield from _account(Draft("account_rows", **sizes, drop_last=False, **DEFAULTS))


def _rows(rows: Draft) -> Cases:
    yield rows("defaults", "O2", "With no option set, rows are the book's windows.")
    for last, tail, (count, stride) in product(LAST_TARGETS, TAILS, SHAPES):
        if tail != "drop" or count < 8:
            name = f"grid/{last}-{tail}/n{count}-s{stride}"
            rule = "O2" if tail == "drop" else "O3"
            options: dict[str, Any] = {"last_target": last, "tail": tail}
            why = "Both sides of each boundary."
            yield rows(name, rule, why, tokens=tokens(count), stride=stride, **options)
    for last, tail, stride in product(LAST_TARGETS, ("pad", "back"), (1, 2, 3, 4)):
        options = {"last_target": last, "tail": tail, "overlap": "once", "stride": stride}
        why = "No token is scored twice."
        yield rows(f"once/{last}-{tail}-s{stride}", "O4", why, tokens=tokens(8), **options)
    for tail, overlap, stride in product(TAILS[1:], ("every", "once"), (2, 3)):
        options = {"tail": tail, "overlap": overlap, "stride": stride, "tokens": tokens(8)}
        why = "Labels are not shifted, because the model shifts them."
        yield rows(f"labels/{tail}-{overlap}-s{stride}", "O5", why, **options, **LABELS)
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
    yield rows("huge/padding", "X5", "Padding has a limit.", max_length=MAX_PADDED + 1, tail="pad")
    yield from rows.invalid("O2", **BAD_OPTIONS)
    yield from rows.invalid("X3", max_length=BAD_SIZE, stride=BAD_SIZE)
    yield from rows.invalid("W5", tokens={"holds-ignored": [1, 2, 3, 4, -100], "null": None})
    why = "An invalid option comes before too_short."
    yield rows("invalid/tail-before-too-short", "X4", why, tokens=[], tail="wrap")


def _by_index(row: Draft) -> Cases:
    why = "A row is the same when it is asked for alone, and an index never wraps round."
    for tail, index in product(TAILS, (2, 3, 4)):
        yield row(f"{tail}/{index}", "O6", why, tail=tail, overlap="once", index=index)
    for index in (-1, 0, 2**32):
        yield row(f"prefix/{index}", "O6", why, prefix=0, tail="back", overlap="once", index=index)
    yield from row.invalid("X2", index={"fraction": 1.5, "true": True})


def _documents(rows: Draft) -> Cases:
    yield rows("no-marks", "O9", "With neither ID, positions restart only with the row.")
    why = "The first token of a document is no target, and its position is 0."
    for mark in ("start_id", "end_id"):
        name, marked = mark.replace("_", "-"), {mark: 9}
        yield rows(f"{name}/next", "O8", why, **marked)
        yield rows(f"{name}/ignore", "O8", why, **marked, last_target="ignore", tail="short")
        yield rows(f"{name}/labels", "O8", why, **marked, **LABELS)
        yield rows(f"{name}/once", "O8", why, **marked, tail="back", overlap="once")
        yield rows(f"{name}/prefix", "O8", why, **marked, prefix=9)
        yield rows(f"{name}/zero", "O8", why, **{mark: 0}, tokens=[1, 0, 2, 3, 0])
        padded = "Padding has position 0, whatever its ID."
        yield rows(f"{name}/padded", "O9", padded, **marked, tail="pad", pad_id=9)
        yield from rows.invalid("O8", **{mark: BAD_ID})
    yield rows("both", "O8", why, start_id=2, end_id=4, max_length=11)
    yield rows("absent-mark", "O8", "A row's first label is ignored.", end_id=8, **LABELS)


def _account(account: Draft) -> Cases:
    why = "The figures are those of the rows that the options give."
    for last, tail, stride in product(LAST_TARGETS, TAILS, (2, 4, 9)):
        overlap = "every" if (tail, stride) in (("drop", 2), ("back", 4)) else "once"
        options = {"last_target": last, "tail": tail, "stride": stride, "overlap": overlap}
        yield account(f"{last}-{tail}-s{stride}", "A6", why, **options)
    yield account("prefix", "A6", why, prefix=0, tail="back", overlap="once")
    for tail in ("drop", "short", "pad"):
        yield account(f"prefix-{tail}", "A6", why, prefix=0, tail=tail, token_count=18)
    yield account("labels", "A6", why, tail="pad", **LABELS)
    yield account("drop-last", "A6", why, tail="short", batch_size=5, drop_last=True)
    yield account("one-short-row", "A6", why, token_count=2, tail="pad", overlap="once")
    yield account("two-rows", "A6", why, token_count=6, tail="back", overlap="once")
    yield account("too-short", "O3", "One token has no target.", token_count=1, tail="short")
    why = "Large counts are exact, and nothing is built."
    yield account("huge", "A6", why, token_count=2**50 + 3, tail="back", overlap="once")
    yield account("most-padding", "X5", why, max_length=MAX_PADDED, tail="pad")
    why = "The counts must stay exact in every language."
    yield account("at-limit", "X5", why, token_count=MAX_EXACT, max_length=1, stride=1, **LABELS)
    yield account("past-limit", "X5", why, token_count=MAX_EXACT, stride=1)
    yield from account.invalid("X3", token_count=BAD_SIZE, batch_size=BAD_SIZE)
    yield from account.invalid("O2", tail={"unknown": "wrap"}, drop_last={"one": 1})
