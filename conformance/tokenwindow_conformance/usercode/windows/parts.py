"""Code that splits its data: finding the part for training, and those for validation."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..calls.shapes import Layout, Rows, fields_of, has_items, plain
from ..harness.arguments import Arguments
from ..harness.failures import FAILURES, time_limit
from ..harness.roles import Literal, usual_meaning
from .cutter import Ask, Cutter

_HELD_OUT = ("val", "valid", "validation", "eval", "dev", "test")


def parts_of(result: Any) -> list[Any]:
    """The keys of the datasets in a result that holds some. That for training comes first."""
    if has_items(result):
        return []
    fields = fields_of(result)
    parts = [key for key, value in fields.items() if has_items(value)]
    if not isinstance(result, list | tuple | dict):
        parts = [key for key in parts if re.search("|".join(("train", *_HELD_OUT)), key)]
    if not parts and not isinstance(result, list):
        # Two columns are of one size, and two parts are not.
        sizes = [len(str(plain(value))) for value in fields.values()]
        if sizes and min(sizes) < 0.8 * max(sizes):
            parts = [key for key, value in fields.items() if _holds_pairs(value)]
            # So few tokens may leave nothing for validation.
            parts += [key for key, value in fields.items() if parts and plain(value) == []]
    return sorted(parts, key=lambda key: "train" not in str(key))


def share_settings(arguments: Arguments) -> list[str]:
    """The names of the settings that say how much is for training, such as `train_ratio`."""
    settings = [(n, m) for n, m in arguments.understood.items() if isinstance(m, Literal)]
    return [re.split(r"[ .]", n)[-1] for n, m in settings if type(m.in_training) is float]


def validation_rows(cutter: Cutter, ask: Ask, enough: int) -> Rows:
    """Those of every part but the one for training, whichever way the code offers them."""
    inputs: list[Any] = []
    targets: list[Any] = []
    for other, changed in _other_parts(cutter, ask):
        with suppress(*FAILURES), time_limit(3):
            rows = other.rows(changed, enough)
            inputs, targets = inputs + rows[0], targets + rows[1]
    return inputs, targets


def _other_parts(cutter: Cutter, ask: Ask) -> Iterator[tuple[Cutter, Ask]]:
    if cutter.parts[1:]:
        yield from ((replace(cutter, parts=[part]), ask) for part in cutter.parts[1:])
        return
    for parameter in (parameter for call in cutter.calls() for parameter in call.parameters):
        meaning = usual_meaning(parameter.name, required=True)
        if meaning == Literal("train") or re.fullmatch("(is_)?train(ing)?", parameter.name):
            for value in _HELD_OUT if meaning == Literal("train") else [False]:
                yield cutter, replace(ask, named={parameter.name: value})
    if cutter.methods and "train" in (name := cutter.methods[-1][0]):
        for other in (name.replace("train", word) for word in _HELD_OUT):
            methods = [*cutter.methods[:-1], (other, cutter.methods[-1][1])]
            yield replace(cutter, methods=methods), ask


def _holds_pairs(value: Any) -> bool:
    if not isinstance(value, list | tuple) or not value:
        return False
    first, whole = Layout.of(value[0], shifts_run=False), Layout.of(value, shifts_run=False)
    return bool((first and len(first.keys) == 2) or (whole and whole.depth > 1 < len(whole.keys)))
