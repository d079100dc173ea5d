"""Shorthand for drafting cases."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tokenwindow_reference import tables

from ..fixtures.case import Case
from ..fixtures.derived import ANSWER
from ..protocol.arguments.argument import Dice

__all__ = ["ALL_ENCODINGS", "ENCODINGS", "Cases", "Dice", "Draft", "pinned", "prefix_for"]

Cases = Iterator[Case]


# The first name of each file of ranks.
ENCODINGS = tuple(
    name
    for name, row in tables.ENCODINGS.items()
    if name == next(n for n, same in tables.ENCODINGS.items() if same["file"] == row["file"])
)
ALL_ENCODINGS = tuple(name for name in tables.ENCODINGS if name != "r50k_base")  # that is gpt2


class Draft:
    """Makes cases of one operation. The keywords are its arguments, unless a case gives others."""

    def __init__(self, op: str, prefix: str | None = None, /, **args: Any) -> None:
        self._op, self._prefix, self._args = op, prefix or op.replace("_", "-"), args

    def __call__(self, name: str, rule: str, why: str, /, **args: Any) -> Case:
        return Case(f"{self._prefix}/{name}", rule, why, self._op, self._args | args)


def pinned(case: Case) -> Case:
    """The case, with leave to fold its result, or to store only its digest if it is still long."""
    return replace(case, expected={ANSWER: None})


def prefix_for(op: str, encoding: str) -> str:
    return op if encoding == "gpt2" else f"{op}/{encoding}"
