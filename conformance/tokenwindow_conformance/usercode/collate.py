"""Serving a collate function, which pads a list of items into one batch (C1 to C4)."""

from contextlib import suppress
from itertools import chain, count
from typing import Any

from tokenwindow_reference import TokenWindowError, collate
from tokenwindow_reference.tables import CONVENTIONS

from ..errors import CannotRun
from ..protocol.messages import Json
from .calls.calling import Call, is_class, parameters_of
from .calls.data_forms import IDS
from .calls.numbering import restorer
from .calls.shapes import Layout, Rows, fields_of, plain
from .foreign.remote import Remote
from .harness.arguments import Arguments
from .harness.failures import FAILURES, Unreadable, Unsupported, explain, time_limit
from .harness.roles import DATA_ROLES, describe
from .harness.stand_ins import END_OF_TEXT, Tokenizer
from .harness.unclear import NoConvention, Unclear, unknown_parameters

_ROLES = {"pad_id", "separator", "ignore_index", "length", "tokenizer", "config"}
_PROBE: Json = {
    "items": [[11, 12, 13, 14, 15, 16, 17], [21, 22], [31, 32, 33]],
    "pad_id": END_OF_TEXT,
    "ignore_index": -100,
    "max_length": None,
}
_LONG = 9000


class CollateService:
    def __init__(self, subject: Any, arguments: Arguments, order: Json) -> None:
        self._subject, self._arguments = subject, arguments
        self._maker = _call(parameters_of(subject), arguments) if is_class(subject) else None
        self._method = "__call__" if not isinstance(subject, Remote) else "collate"
        if not (parameters := parameters_of(subject, self._method if self._maker else "")):
            raise Unclear("a collate function takes a list of items, and this takes nothing")
        batch, *rest = parameters
        self._call = _call(rest, arguments)
        self._call.parameters.insert(0, batch)
        self._call.meanings[batch.name] = "data"
        inputs, targets = self._settle()
        self._appends_end = False
        if inputs[0][:7] == targets[0][:7] and inputs[0][:2] == [11, 12]:
            self._study_labels(inputs, order["convention"])
        # Code that shifts its items and appends nothing expects them to have their ends already.
        is_shortened = (inputs[0], targets[0]) == (_PROBE["items"][0][:-1], _PROBE["items"][0][1:])
        self._expects_end = is_shortened and order["is_judged"]
        self._needs_tokens = order["is_judged"] and targets[0][-1:] == [17]
        # What is written into the code is found from the end of the probe's shortest row.
        self._pad = self._ignore = self._limit = None
        if not arguments.has("pad_id", "separator", "tokenizer"):
            self._pad = next((row[-1] for row in inputs if row[:1] == [21] and len(row) > 3), None)
        if not arguments.has("ignore_index"):
            self._ignore = next(
                (n for row in targets for n in row if type(n) is int and n < 0), None
            )
        if not arguments.has("length"):
            with suppress(*FAILURES):
                width = len(self._run(_PROBE | {"items": [[1] * _LONG]})[0][0])
                self._limit = width if width < _LONG - 1 else None

    def greeting(self) -> Json:
        fixed = {"pad ID": self._pad, "ignore index": self._ignore, "limit": self._limit}
        notes = [f"its {name} is fixed at {n}" for name, n in fixed.items() if n is not None]
        if self._expects_end:
            notes.append("it appends no end of text, so each item was given one")
        return {"ops": ["collate"], "notes": notes}

    def describe(self, meaning: Any) -> str:
        if meaning in DATA_ROLES:
            return f"the items, each {self._form.description}"
        return {"length": "the limit", "separator": "the pad ID"}.get(meaning) or describe(meaning)

    def answer(self, op: str, args: Json) -> Json:
        is_valid = not self.refusal(op, args)
        for key, role in (("max_length", "length"), ("ignore_index", "ignore_index")):
            if not is_valid and args[key] != _PROBE[key] and not self._arguments.has(role):
                raise Unsupported(f"the code takes no {key}")
        if is_valid and not self._arguments.has("length"):
            width = max(map(len, args["items"]))
            if min(width, self._limit or width) != min(width, args["max_length"] or width):
                raise Unsupported("the code takes no max_length")
        if is_valid and self._needs_tokens and [] in args["items"]:
            raise Unsupported("the code appends nothing, so an empty item would be an empty row")
        swap = {} if self._pad is None else self._swap(args, is_valid)
        if swap:
            args = args | {"items": _renamed(args["items"], swap)}
        if self._expects_end and is_valid:
            self._refuse_a_long_item(args)
            used = {*chain(swap, *args["items"]), args["pad_id"]}
            end = next(n for n in count(1000) if n not in used)
            args = args | {"items": [[*item, end] for item in args["items"]]}
            swap |= {end: args["pad_id"]}
        inputs, targets = self._run(args)
        if self._appends_end and is_valid:
            inputs, targets = self._without_ends(args, inputs, targets)
        ignored = {} if self._ignore is None else {self._ignore: args["ignore_index"]}
        return {"inputs": _renamed(inputs, swap), "targets": _renamed(targets, swap | ignored)}

    def refusal(self, op: str, args: Json) -> str | None:
        try:
            collate(**args)
        except TokenWindowError as error:
            return error.code
        return None

    def _study_labels(self, inputs: list[Any], convention: str) -> None:
        """For rows whose targets are not shifted."""
        assert self._layout
        if not CONVENTIONS[convention]["options"]["labels"]:
            if self._layout.keys[1] == "labels":
                raise CannotRun(
                    "its labels line up with its inputs, which is right if the model shifts them",
                    "For a Hugging Face model, add --convention huggingface.",
                )
        elif len(inputs[0]) > 8 or inputs[1][:1] != [21]:
            raise NoConvention("it pads on the left, or beyond the longest item")
        else:
            self._appends_end = len(inputs[0]) == 8

    def _without_ends(self, args: Json, inputs: list[Any], labels: list[Any]) -> Rows:
        """An end of text after each item is sound, if it is scored."""
        self._refuse_a_long_item(args)
        for item, row, scored in zip(args["items"], inputs, labels, strict=False):
            if row.pop(len(item)) != scored.pop(len(item)):
                raise Unreadable("it adds an end of text to each item, and does not score it")
        return inputs, labels

    def _refuse_a_long_item(self, args: Json) -> None:
        if max(map(len, args["items"])) >= (self._limit or self._limit_for(args)):
            raise Unsupported("an end of text counts towards its limit, so it cuts items elsewhere")

    def _swap(self, args: Json, is_valid: bool) -> dict[Any, int]:
        """A fixed pad ID trades places with the request's, on the way in and on the way out."""
        if not is_valid and args["pad_id"] != END_OF_TEXT:
            raise Unsupported("the code takes no pad ID")
        pad: Any = self._pad
        return {int(pad): args["pad_id"], args["pad_id"]: int(pad)} if is_valid else {}

    def _settle(self) -> Rows:
        problems = []
        forms = [form for form in IDS if form.is_portable or not isinstance(self._subject, Remote)]
        for self._form in forms:
            for self._keys in ((), ("input_ids",), ("input_ids", "labels")):
                self._layout: Layout | None = None
                try:
                    return self._run(_PROBE)
                except FAILURES as error:
                    problems.append(explain(error))
        raise Unclear(f"given three lists of IDs: {problems[0]}")

    def _run(self, args: Json) -> Rows:
        def items() -> Any:
            if not isinstance(args["items"], list):
                return args["items"]
            given = [self._form.data(item) for item in args["items"]]
            return [dict.fromkeys(self._keys, item) or item for item in given]

        def tokenizer() -> Tokenizer:
            made = Tokenizer()
            made.pad_token_id = made.pad_id = Tokenizer.separator = args["pad_id"]
            return made

        values = {"data": items, "tokenizer": tokenizer, "length": lambda: self._limit_for(args)}
        values |= dict.fromkeys(("pad_id", "separator"), lambda: args["pad_id"])
        values["ignore_index"] = lambda: args["ignore_index"]
        taken = self._call.meanings | (self._maker.meanings if self._maker else {})
        self._arguments.begin(values, [*taken.values()])
        with time_limit(5):
            function = self._subject
            if self._maker:
                function = getattr(self._maker(function, self._arguments), self._method)
            result = self._call(function, self._arguments)
        self._layout = self._layout or Layout.of(result, shifts_run=False)
        if not self._layout or len(self._layout.keys) < 2 or self._layout.depth != 2:
            raise Unclear("it does not give a batch of inputs and a batch of targets")
        rows = self._layout.rows(result)
        if masks := plain(fields_of(result).get("attention_mask")):
            for item, mask in zip(args["items"], masks, strict=False):
                if not all(mask[: len(item)]):
                    raise Unreadable(f"its attention_mask hides a token of the item {item!s:.60}")
        return rows

    def _limit_for(self, args: Json) -> Any:
        """Not all code takes None for no limit, but all of it takes a limit that no row reaches."""
        return 10 * _LONG if args["max_length"] is None else args["max_length"]


def _call(parameters: list[Any], arguments: Arguments) -> Call:
    call = Call.by_names(parameters, arguments, _ROLES)
    if call.unknown():
        raise unknown_parameters(call.unknown())
    return call


def _renamed(rows: list[Any], names: dict[Any, int]) -> list[Any]:
    others = {n: n for row in rows for n in row if type(n) is int}
    return restorer(others | names)(rows) if names else rows
