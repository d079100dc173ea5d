"""Restating the window cases for another convention, or for code whose stride is fixed."""

from dataclasses import replace

import tokenwindow_reference as reference
from tokenwindow_reference.tables import CONVENTIONS

from ..fixtures.case import Case
from ..ports.python_calls import answer
from ..protocol.greeting import Greeting
from ..protocol.messages import Json, to_json
from .plan import DEFAULT_CONVENTION

Stride = int | str | None  # as in a greeting

SAMPLING_OPS = {"random": "random_starts", "blocks": "blocks"}  # by a convention's order
MAX_LISTED_IDS = 25_000
# Each start must be drawn, and that takes many requests. So only short rows may have many starts.
MAX_RANDOM_STARTS, MAX_RANDOM_IDS = 12, 1_100


def draws_at_random(convention: str) -> bool:
    return bool(CONVENTIONS[convention]["order"] == "random")


def stride_for(fixed: Stride, args: Json) -> object:
    length = args["max_length"]
    if isinstance(fixed, int):
        return fixed
    return length + (fixed == "length+1") if type(length) is int else args["stride"]


def restate_all(cases: list[Case], convention: str, greeting: Greeting) -> list[Case]:
    is_default = convention == DEFAULT_CONVENTION
    if is_default and not greeting.stride:
        return cases
    sampling = SAMPLING_OPS.get(CONVENTIONS[convention]["order"])
    others = [c for c in cases if c.op != "windows" and (is_default or c.op == sampling)]
    if CONVENTIONS[convention]["options"]["labels"] and greeting.ops == ["collate"]:
        return [_with_labels(case) for case in cases if case.op == "collate"]
    op = "rows" if "rows" in greeting.ops and not (is_default or sampling) else "windows"

    windows: dict[str, Case] = {}
    for case in (case for case in cases if case.op == "windows"):
        fits = is_default and case.args["stride"] == stride_for(greeting.stride, case.args)
        if restated := case if fits else restate(case, convention, greeting.stride, op):
            # Cases that differed only in their stride are now one, under the ID that is still true.
            request = to_json(restated.args)
            if request not in windows or restated.args["stride"] == case.args["stride"]:
                windows[request] = restated
    asked = [*windows.values(), *others]
    return asked if is_default else [c for c in asked if c.op in greeting.ops] or asked


def restate(case: Case, convention: str, fixed: Stride, op: str = "windows") -> Case | None:
    """The case with that convention's stride and rows. None if it then has no point."""
    row = CONVENTIONS[convention]
    fixed = (
        1 if draws_at_random(convention) else fixed if row["stride"] == "given" else row["stride"]
    )
    args = case.args | ({"stride": stride_for(fixed, case.args)} if fixed else {})

    is_well_formed = case.expected.get("error") in (None, "too_short")
    if is_well_formed and not _is_worth_asking(args, convention):
        return None
    expected = answer(reference, "rows", args | row["options"])
    if not is_well_formed and expected != case.expected:
        return None
    headline = case.headline if expected == case.expected else None
    case = replace(case, args=args, expected=expected, headline=headline)
    if convention == DEFAULT_CONVENTION:
        return case
    args |= row["options"] if op == "rows" else {}
    return replace(case, op=op, args=args, rule="K1", why=row["summary"])


def _with_labels(case: Case) -> Case:
    """A collate case for a model that shifts its labels itself."""
    if not case.is_valid:
        return case
    inputs, ignored = case.expected["result"]["inputs"], case.args["ignore_index"]
    labels = [
        [*item, *[ignored] * len(row)][: len(row)]
        for item, row in zip(case.args["items"], inputs, strict=True)
    ]
    why = "The labels are the items, and only the padding is ignored: by position, not by value."
    expected = {"result": {"inputs": inputs, "targets": labels}}
    return replace(case, expected=expected, rule="K1", why=why)


def _is_worth_asking(args: Json, convention: str) -> bool:
    tokens, length = args["tokens"], args["max_length"]
    starts = len(range(0, len(tokens) - length + 1, args["stride"]))
    if draws_at_random(convention):  # only distinct IDs show where a row was cut
        is_cheap = starts <= MAX_RANDOM_STARTS or starts * length <= MAX_RANDOM_IDS
        return is_cheap and len(set(tokens)) == len(tokens) <= MAX_RANDOM_IDS
    return bool(starts * length <= MAX_LISTED_IDS)
