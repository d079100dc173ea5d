"""Saying where two answers to one question part, and how much else differs."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..excerpts import Namer, around, extent, sides
from ..protocol.messages import same
from ..terminal import counted
from .interview import Exchange
from .witness import Reply

HOLD_IDS = ("tokens", "input", "target", "inputs", "targets")
HALF_LINE = 50


def differs(exchange: Exchange) -> bool:
    return not same(*(reply.answer for reply in exchange.replies))


def parting(exchange: Exchange, labels: Sequence[str], namers: Sequence[Namer]) -> list[str]:
    """Lines on the first place where the two replies differ."""
    case, replies = exchange.case, exchange.replies
    sizes = [f"{k} {v}" for k, v in case.args.items() if type(v) is int and k != "epochs"]
    if "max_length" in case.args and "tokens" in case.args:
        sizes.insert(0, counted(len(case.args["tokens"]), "token"))
    title = f"{case.op} of {exchange.readings[0].text.path}" + f" ({', '.join(sizes)})" * bool(
        sizes
    )
    if any(reply.error for reply in replies):
        return [title, *sides(labels, map(_outcome, replies))]

    results = [reply.answer["result"] for reply in replies]
    # Text is easier to read than the same bytes in hexadecimal.
    keys = sorted(results[0] | results[1], key=lambda key: (key == "hex", key.endswith("count")))
    key = next(key for key in keys if not same(*(result.get(key) for result in results)))
    whole = [result.get(key) for result in results]
    path, pair = _descend(whole)
    place = key + "".join(f"[{at}]" for at in path)
    if path and isinstance(pair[0], str):
        shown = [repr(side[max(0, path[-1] - 20) : path[-1] + 40]) for side in pair]
    elif path and all(isinstance(side, list) for side in pair):
        namers = namers if key in HOLD_IDS else [lambda _: None] * 2
        shown = [around(side, path[-1], name) for side, name in zip(pair, namers, strict=True)]
    else:
        shown = [json.dumps(side)[: 2 * HALF_LINE] for side in pair]
    lines = [f"{title}, first at {place}", *_line(exchange, key, path), *sides(labels, shown)]
    return lines + ([f"  {_how_much(key, *whole)}"] if path else [])


def tally(exchanges: list[Exchange]) -> list[str]:
    """For each operation, how many of its answers differ."""
    asked = Counter(exchange.case.op for exchange in exchanges)
    apart = Counter(exchange.case.op for exchange in exchanges if differs(exchange))
    different = [f"{op} ({apart[op]:,} of {counted(asked[op], 'answer')})" for op in apart]
    equal = [f"{op} ({asked[op]:,})" for op in asked if op not in apart]
    parts = {"different": different, "the same": equal}
    return [f"{word}: {', '.join(ops)}" for word, ops in parts.items() if ops]


def _descend(pair: list[Any]) -> tuple[list[int], list[Any]]:
    """The indices of the first difference, and the innermost lists or strings that hold it."""
    path: list[int] = []
    while type(pair[0]) is type(pair[1]) and isinstance(pair[0], list | str):
        path.append(at := _agreeing(*pair))
        if not all(at < len(side) and isinstance(side[at], list) for side in pair):
            break
        pair = [side[at] for side in pair]
    return path, pair


def _equal(left: Any, right: Any) -> bool:
    return (
        same(left, right) if isinstance(left, list) else type(left) is type(right) and left == right
    )


def _agreeing(left: Sequence[Any], right: Sequence[Any]) -> int:
    pairs = enumerate(zip(left, right, strict=False))
    return next((at for at, pair in pairs if not _equal(*pair)), min(len(left), len(right)))


def _how_much(key: str, left: Sequence[Any], right: Sequence[Any]) -> str:
    if len(left) == len(right):
        apart = sum(not _equal(*pair) for pair in zip(left, right, strict=True))
        return f"{key}: {apart:,} of {len(left):,} differ"
    start = _agreeing(left, right)
    end = _agreeing(left[start:][::-1], right[start:][::-1])
    return f"{key}: {extent(len(left), len(right), start, end)}"


def _line(exchange: Exchange, key: str, path: list[int]) -> list[str]:
    case, readings = exchange.case, exchange.readings
    text, tokens = readings[0].text.content, readings[0].tokens
    if path and case.op == "encode":
        offset, what = min(reading.offset_of(path[0]) for reading in readings), "line"
    elif path and key == "text":
        text, offset, what = exchange.replies[0].answer["result"]["text"], path[0], "line"
    elif path and case.op == "windows" and (start := path[0] * case.args["stride"]) < len(tokens):
        offset, what = readings[0].offset_of(start), f"token {start:,} is on line"
    else:
        return []
    before, after = text[:offset].split("\n"), text[offset:].partition("\n")[0]
    shown = "..." * (len(before[-1]) > HALF_LINE) + before[-1][-HALF_LINE:]
    shown += after[:HALF_LINE] + "..." * (len(after) > HALF_LINE)
    return [f"  {what} {len(before):,}: {shown}"]


def _outcome(reply: Reply) -> str:
    if reply.error:
        return f"the error {reply.error[:40]}" + f": {reply.message}" * bool(reply.message)
    return json.dumps(reply.answer["result"])[: 2 * HALF_LINE]
