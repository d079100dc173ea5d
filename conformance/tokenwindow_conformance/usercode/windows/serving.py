"""Serving code that cuts windows."""

import random
import sys
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from tokenwindow_reference import TokenWindowError
from tokenwindow_reference.checks import require, require_ids, require_sizes
from tokenwindow_reference.tables import CONVENTIONS

from ...errors import CannotRun
from ...protocol.messages import Json
from ..calls.shapes import Rows
from ..harness.arguments import Arguments
from ..harness.failures import Endless, Unsupported, time_limit
from ..harness.roles import DATA_ROLES, describe
from ..sandbox.project_copy import ProjectCopy
from .behaviour import study
from .cutter import Ask
from .probing import PROBE, find_cutter

RANDOM_ROWS = 64
MAX_LOOPS = 2


class WindowService:
    def __init__(
        self, subject: Any, arguments: Arguments, copy: ProjectCopy, convention: str
    ) -> None:
        self._convention = CONVENTIONS[convention]
        options, order = self._convention["options"], self._convention["order"]
        self._cutter = find_cutter(subject, arguments, copy, shifts_run=not options["labels"])
        self._behaviour = study(self._cutter, has_prefix=options["prefix"] is not None)
        self._loops = 0
        self._has_blocks = order == "blocks" and arguments.has("batch_size")
        never_ends = self._behaviour.is_endless and not self._behaviour.is_random
        if never_ends and arguments.has("batch_size") and order == "sliding":
            raise CannotRun(
                "it gives batch after batch without end, so it has no list of windows to compare",
                "If it reads the tokens block by block, as llm.c does, add --convention llm.c.",
            )
        _seed_everything()

    def greeting(self) -> Json:
        cutter, behaviour = self._cutter, self._behaviour
        ops = ["blocks"] if self._has_blocks else []
        ops += [] if self._has_blocks and behaviour.is_endless else ["windows"]
        notes = list(behaviour.notes)
        if cutter.methods:
            notes.append(f"its rows come from {' and '.join(f'{n}()' for n, _ in cutter.methods)}")
        if behaviour.is_random and self._convention["order"] != "random":
            notes.append("its rows change from call to call: for that, add --convention nanogpt")
        stride = None if behaviour.stride == "half" else behaviour.stride
        return {"ops": ops, "stride": stride, "notes": notes}

    def describe(self, meaning: Any) -> str:
        return self._cutter.form.description if meaning in DATA_ROLES else describe(meaning)

    def answer(self, op: str, args: Json) -> Json:
        size = len(args["tokens"]) if isinstance(args["tokens"], list) else 0
        if self._loops >= MAX_LOOPS:
            raise Unsupported(f"it was not asked again after {MAX_LOOPS} endless loops")
        try:
            with time_limit(1.5 + size / 1000):
                return self._blocks(args) if op == "blocks" else self._windows(args)
        except Endless:
            self._loops += not self.refusal(op, args)
            raise

    def refusal(self, op: str, args: Json) -> str | None:
        """The error code that these arguments deserve, if any."""
        try:
            require_ids(args["tokens"])
            require_sizes(**{key: args[key] for key in args if key not in ("tokens", "rank")})
            require(int, rank=args.get("rank", 0))
        except TokenWindowError as error:
            return error.code
        if not 0 <= args.get("rank", 0) < args.get("world_size", 1):
            return "invalid_argument"
        options = self._convention["options"]
        span = args["max_length"] * args.get("batch_size", 1) * args.get("world_size", 1)
        has_next = options["last_target"] == "next"
        needed = span + has_next if options["tail"] == "drop" else 2
        count = len(args["tokens"]) + (options["prefix"] is not None)
        return "too_short" if count < needed else None

    def _windows(self, args: Json) -> Json:
        ask = Ask(args["tokens"], args["max_length"], args["stride"])
        if (
            (fixed := self._behaviour.stride)
            and type(length := ask.max_length) is int
            and length > 0
        ):
            strides = {"length": length, "length+1": length + 1, "half": length // 2}
            if ask.stride != strides.get(str(fixed), fixed) or type(ask.stride) is not int:
                raise Unsupported("the code has a fixed stride")
        if self._convention["order"] == "random" and self._behaviour.is_random:
            enough = RANDOM_ROWS if self._behaviour.is_endless else None
            rows = self._cutter.rows(replace(ask, batch_size=RANDOM_ROWS), enough)
        else:
            is_sampler = self._behaviour.is_random and self._behaviour.is_endless
            rows = self._cutter.rows(ask, len(PROBE.tokens) if is_sampler else None)
        if self._behaviour.is_shuffled and not self.refusal("windows", args):
            rows = _in_order(rows, ask)
        return {"inputs": rows[0], "targets": rows[1]}

    def _blocks(self, args: Json) -> Json:
        if args["world_size"] != 1 and not self._cutter.arguments.has("rank"):
            raise Unsupported("the code takes no rank")
        steps, length = args["steps"], args["max_length"]
        if type(steps) is not int or steps < 1:
            raise Unsupported("the code takes no number of steps")
        ask = Ask(
            args["tokens"], length, length, *map(args.get, ("batch_size", "rank", "world_size"))
        )
        batches: list[Any] = []
        while len(batches) < steps:  # a loader that ends is started again, as a trainer would
            if not (more := list(islice(self._cutter.batches(ask, steps), steps - len(batches)))):
                break
            batches += more
        return {"inputs": [b[0] for b in batches], "targets": [b[1] for b in batches]}


def _in_order(rows: Rows, ask: Ask) -> Rows:
    """Sorted by where each input starts. An input keeps its own target, right or wrong."""
    starts = defaultdict(list)
    for start in reversed(range(0, len(ask.tokens), ask.stride)):
        starts[str(ask.tokens[start : start + ask.max_length])].append(start)
    places = [(starts[str(row)] or [len(ask.tokens)]).pop() for row in rows[0]]
    order = sorted(range(len(places)), key=places.__getitem__)
    if len(rows[1]) != len(order):
        return rows
    return [rows[0][i] for i in order], [rows[1][i] for i in order]


def _seed_everything() -> None:
    """So that random rows, and with them the verdict, are the same on every run."""
    random.seed(0)
    with suppress(KeyError):
        sys.modules["numpy"].random.seed(0)
    with suppress(KeyError):
        sys.modules["torch"].default_generator.manual_seed(0)
