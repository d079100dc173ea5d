"""Showing a request, and where its answer first differs from the expected one."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from ...differences import WIDTH, Namer, brief, common_start, first_difference, sides, unnamed
from ...fixtures.case import Case
from ...fixtures.outcome import Outcome
from ...fixtures.read import Suite
from ...protocol.messages import Json
from ...protocol.operations import OPERATIONS
from ...terminal import counted

LABELS = ("expected", "got")
ARGUMENT_WIDTH = 50
NAMED = 8


def describe(outcome: Outcome, suite: Suite) -> list[str]:
    case, got = outcome.case, outcome.got
    name_of = _namer(case, suite)
    # A tokenizer's suite has one encoding and one mode.
    fixed = ("encoding", "special") if suite.encoding and suite.standard.is_right else ()
    arguments = (_argument(n, value, name_of) for n, value in case.args.items() if n not in fixed)
    request = f"{case.op}: {', '.join(arguments)}"
    if got is None:
        return [request, outcome.note]
    if "error" in got or "error" in case.expected:
        message = f" ({outcome.note})" if outcome.note else ""
        return [request, *sides(LABELS, [_whole(case.expected), _whole(got) + message])]
    expected = case.expected["result"]
    result = {key: got["result"][key] for key in expected if key in got["result"]}
    rows = list(_first_wrong_window(expected, result, name_of))
    return [request, *(rows or _first_difference(case, expected, result, name_of))]


def _argument(name: str, value: Any, name_of: Namer) -> str:
    if name != "tokens" or not isinstance(value, list):
        return f"{name} {brief(value, ARGUMENT_WIDTH)}"
    ids = brief(value, ARGUMENT_WIDTH).partition(" (")[0]
    return f"{counted(len(value), 'token')} {ids}{_names(value, name_of)}"


def _first_wrong_window(expected: Json, result: Json, name_of: Namer) -> Iterator[str]:
    """A short window is shown with its target, because neither is right or wrong alone."""
    try:
        wanted, found = (
            [list(row) for row in zip(side["inputs"], side["targets"], strict=True)]
            for side in (expected, result)
        )
    except (KeyError, TypeError, ValueError):
        return
    at = common_start(wanted, found)
    rows = [side[at] if at < len(side) else None for side in (wanted, found)]
    is_of_windows = all(type(token) is int for row in wanted[:1] for token in row[0])
    if is_of_windows and any(rows) and all(len(json.dumps(row)) <= WIDTH for row in rows):
        counts = f" (expected {counted(len(wanted), 'window')}, got {len(found):,})"
        yield f"first difference at window {at}{counts if len(wanted) != len(found) else ''}"
        yield from sides(LABELS, (_window(row, name_of) if row else "(none)" for row in rows))


def _window(row: list[Any], name_of: Namer) -> str:
    shown = (json.dumps(ids) + _names(ids, name_of) for ids in row)
    return "input {}  target {}".format(*shown)


def _first_difference(case: Case, expected: Json, result: Json, name_of: Namer) -> list[str]:
    if not (found := first_difference(expected, result)):
        return []
    holds_ids = OPERATIONS[case.op].result.get(str(found.path[0]), "").strip("[]?") == "id"
    name_of = name_of if holds_ids else unnamed
    if len(found.path) <= 2 and all(_is_short(side) for side in (found.left, found.right)):
        shown = (brief(side) + _names(side, name_of) for side in (found.left, found.right))
        return sides([f"expected {found.path[0]}", "got"], shown)
    place = f"first difference at {found.place()}"
    if found.at is not None and len(found.left) != len(found.right):
        place += f" (expected a length of {len(found.left):,}, got {len(found.right):,})"
    return [place, *found.lines(LABELS, [name_of, name_of])]


def _is_short(value: Any) -> bool:
    is_flat = isinstance(value, list) and not any(isinstance(item, list | dict) for item in value)
    return (is_flat and len(value) <= NAMED) or (isinstance(value, str) and len(value) <= 30)


def _whole(answer: Json) -> str:
    return f"the error {answer['error'][:WIDTH]}" if "error" in answer else brief(answer["result"])


def _names(ids: Any, name_of: Namer) -> str:
    names = list(map(name_of, ids[:NAMED])) if isinstance(ids, list) else []
    return "  " + " ".join(f"'{name or '?'}'" for name in names) if any(names) else ""


def _namer(case: Case, suite: Suite) -> Namer:
    if suite.legend:
        return suite.legend.name_of
    # Only a case that is cut from a real text has a headline, and such texts are GPT-2's.
    encoding = case.encoding or ("gpt2" if case.headline and suite.standard.is_golden else None)
    return _encoding_namer(encoding) if encoding else unnamed


@cache
def _encoding_namer(encoding: str) -> Namer:
    from ...legend import Legend  # it loads NumPy and tiktoken, which a passing run does not need

    return Legend.of_encoding(encoding).name_of
