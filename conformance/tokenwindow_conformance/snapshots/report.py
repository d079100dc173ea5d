"""Saying where two answers to one question first differ, and how much else does."""

from collections import Counter
from collections.abc import Sequence

from ..differences import Difference, Namer, brief, first_difference, how_much, sides, unnamed
from ..terminal import counted
from .questions import Answered

HOLD_IDS = ("tokens", "input", "target", "inputs", "targets")
HALF_LINE = 50


def difference_lines(asked: Answered, labels: Sequence[str], namers: Sequence[Namer]) -> list[str]:
    case, replies = asked.case, asked.replies
    sizes = [f"{k} {v}" for k, v in case.args.items() if type(v) is int and k != "epochs"]
    if "max_length" in case.args and "tokens" in case.args:
        sizes.insert(0, counted(len(case.args["tokens"]), "token"))
    title = f"{case.op} of {asked.tokenized[0].text.path} ({', '.join(sizes)})".removesuffix(" ()")
    if any(reply.error for reply in replies):
        errors = [f"the error {r.error!s:.40}: {r.message}".removesuffix(": ") for r in replies]
        shown = [e if r.error else brief(r.result) for e, r in zip(errors, replies, strict=True)]
        return [title, *sides(labels, shown)]

    left, right = (reply.result for reply in replies)
    # Text is easier to read than the same bytes in hexadecimal, and rows say more than a count.
    keys = sorted(left | right, key=lambda key: (key == "hex", key.endswith("count")))
    key, found = next((k, d) for k in keys if (d := first_difference(left.get(k), right.get(k))))
    lines = [f"{title}, first at {found.place(key)}", *_line_of_text(asked, key, found)]
    lines += found.lines(labels, namers if key in HOLD_IDS else [unnamed] * 2)
    return [*lines, f"  {key}: {how_much(left[key], right[key])}"] if found.path else lines


def tally(asked: list[Answered]) -> list[str]:
    """For each operation, how many of its answers differ."""
    counts = Counter(each.case.op for each in asked)
    apart = Counter(each.case.op for each in asked if each.differs)
    different = [f"{op} ({apart[op]:,} of {counted(counts[op], 'answer')})" for op in apart]
    equal = [f"{op} ({counts[op]:,})" for op in counts if op not in apart]
    parts = {"different": different, "the same": equal}
    return [f"{word}: {', '.join(ops)}" for word, ops in parts.items() if ops]


def _line_of_text(asked: Answered, key: str, found: Difference) -> list[str]:
    case, first, what = asked.case, asked.tokenized[0], "line"
    if not found.path or not isinstance(at := found.path[0], int):
        return []
    text = first.text.content
    if case.op == "encode":
        offset = min(side.offset_of(at) for side in asked.tokenized)
    elif key == "text" and isinstance(found.left, str):
        text, offset = found.left, at
    elif case.op == "windows" and (start := at * case.args["stride"]) < len(first.tokens):
        offset, what = first.offset_of(start), f"token {start:,} is on line"
    else:
        return []
    *above, before = text[:offset].split("\n")
    after = text[offset:].partition("\n")[0]
    before = f"...{before[-HALF_LINE:]}" if len(before) > HALF_LINE else before
    after = f"{after[:HALF_LINE]}..." if len(after) > HALF_LINE else after
    return [f"  {what} {len(above) + 1:,}: {before}{after}"]
