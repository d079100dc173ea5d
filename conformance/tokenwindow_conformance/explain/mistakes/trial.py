"""One trial: the right output beside the wrong one, at the first place where they differ."""

import json
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any

import tokenwindow_reference as reference

from ...differences import common_start, first_difference
from ...faults import Fault
from ...faults.plant import plant
from ...legend import visible
from ...protocol.messages import Json
from ...terminal import counted, printable
from ..cutters import Cutter
from ..pieces import cells
from ..sentences import sentence
from .probes import Output, Probe, Row
from .setup import Setup

SIDES = ("right", "wrong")
BEFORE, SHOWN = 2, 12  # the cells before the first difference, and in all


def attempt(fault: Fault, probe: Probe, setup: Setup) -> Json:
    return compared(lambda: probe(reference, setup), lambda: probe(plant(fault), setup))


def compared(make_right: Callable[[], Output], make_wrong: Callable[[], Output]) -> Json:
    right, wrong = _or_error(make_right), _or_error(make_wrong)
    if isinstance(right, str) or isinstance(wrong, str):
        return _with_errors(right, wrong)
    right_count, wrong_count = (counted(side.count, side.unit) for side in (right, wrong))
    for (place, good), (other, bad) in zip_longest(_rows(right), _rows(wrong), fillvalue=("", {})):
        if first_difference(good, bad):
            apart = [key for key in good.keys() & bad if first_difference(good[key], bad[key])]
            start = min((common_start(good[key], bad[key]) for key in apart), default=0)
            where = place or other or f"{right.unit} {start:,}"
            counts = sentence("other_count", right=right_count, wrong=wrong_count)
            if right.count == wrong.count:
                counts = sentence("same_count", count=right_count)
            summary = f"{counts} {sentence('first_difference', place=where)}"
            start = max(0, start - BEFORE)
            lines = _lines(good, bad, start, right.cutter)
            return _result(True, right, summary) | {"from": start, "lines": lines}
    return _result(False, right, sentence("same_output", count=right_count))


def _or_error(make: Callable[[], Output]) -> Output | str:
    try:
        return make()
    except Exception as error:  # wrong code may trip over its own mistake
        return printable(str(error)[:200]) or type(error).__name__


def _rows(output: Output) -> Iterator[tuple[str, Row]]:
    try:
        yield from output.rows
    except Exception as error:
        yield "", {"error": [str(error)]}


def _with_errors(right: Output | str, wrong: Output | str) -> Json:
    summary = " ".join(
        sentence("stops", side=side, error=made)
        if isinstance(made, str)
        else f"The {side} code gives {counted(made.count, made.unit)}."
        for side, made in zip(SIDES, (right, wrong), strict=True)
    )
    output = next((made for made in (right, wrong) if isinstance(made, Output)), None)
    return _result(output is not None, output, summary)


def _result(shown: bool, output: Output | None, summary: str) -> Json:
    how, whole = (output.how, output.is_whole) if output else ("these settings", True)
    return {"shown": shown, "how": how, "whole": whole, "summary": summary, "from": 0, "lines": []}


def _lines(good: Row, bad: Row, start: int, cutter: Cutter | None) -> list[Json]:
    """A line's cells are None if its side has no such row."""
    lines = []
    for label in good | bad:
        for side, row, other in zip(SIDES, (good, bad), (bad, good), strict=True):
            shown = _cells(row[label], start, cutter) if label in row else None
            theirs = other.get(label, [])[start : start + SHOWN]
            for at, cell in enumerate(shown or []):
                own = row[label][start + at]
                cell["differs"] = at >= len(theirs) or bool(first_difference(own, theirs[at]))
            more = max(0, len(row.get(label, [])) - start - SHOWN)
            lines.append({"side": side, "label": label, "cells": shown, "more": more})
    return lines


def _cells(values: Any, start: int, cutter: Cutter | None) -> list[Json]:
    if cutter and all(type(value) is int for value in values):
        return cells(values, cutter, start, start + SHOWN)
    return [
        {"id": None, "piece": visible(v if isinstance(v, str) else json.dumps(v))[:80], "whole": ""}
        for v in values[start : start + SHOWN]
    ]
