"""Fitting a case to what a port's greeting offers, or saying why it cannot be asked."""

from dataclasses import replace
from typing import Any

from tokenwindow_reference.tables import ENCODINGS

from ..fixtures.case import Case
from ..fixtures.third_party import VOCABULARIES
from ..ports.port import Port
from ..protocol.greeting import MAX_ID, Greeting
from ..protocol.messages import UNSUPPORTED, to_json
from ..protocol.operations import OPERATIONS
from .conventions import stride_for
from .outcome import Outcome, Status
from .plan import Plan

UNDECLARED = " is not declared"
SPECIAL_RULES = ("E5", "E6")
END_OF_TEXT = "<|endoftext|>"


def under_declared_name(case: Case, greeting: Greeting) -> Case:
    """A port that calls GPT-2's encoding only r50k_base is asked in that name."""
    if case.encoding and case.encoding not in greeting.encodings and "r50k_base" not in case.id:
        for name in greeting.encodings:
            if ENCODINGS.get(name) is ENCODINGS[case.encoding]:
                return replace(case, args=case.args | {"encoding": name})
    return case


def not_asked(case: Case, greeting: Greeting, port: Port, plan: Plan) -> Outcome | None:
    outcome = _obstacle(case, greeting, port, plan)
    if outcome and outcome.status is Status.UNSUPPORTED and plan.suite.kind == "snapshot":
        return replace(outcome, status=Status.FAILED, answer={"error": UNSUPPORTED})
    return outcome


def _obstacle(case: Case, greeting: Greeting, port: Port, plan: Plan) -> Outcome | None:
    if case.op not in greeting.ops:
        return Outcome(case, Status.UNSUPPORTED, note=case.op + UNDECLARED)
    is_suites_own = plan.suite.encoding and OPERATIONS[case.op].takes_encoding
    encoding = plan.suite.encoding if is_suites_own else case.encoding
    if encoding and encoding not in greeting.encodings:
        if port.bundled and encoding in VOCABULARIES:
            note = f"{VOCABULARIES[encoding].file} is not here: run `tokenwindow fetch`"
            return Outcome(case, Status.NOT_RUN, note=note)
        return Outcome(case, Status.UNSUPPORTED, note=encoding + UNDECLARED)
    if case.absent:
        return Outcome(case, Status.NOT_RUN, note=case.absent)
    # Recorded answers are asked as they were: a limit that a port has gained since is a change.
    if plan.follows_spec and (limit := _limit_passed(case, greeting)):
        return Outcome(case, Status.UNSUPPORTED, note=limit)
    return None


def lacks_mode(case: Case, greeting: Greeting) -> bool:
    mode = case.args.get("special") if case.op == "encode" else None
    return mode in ("allow", "ordinary", "reject") and mode not in greeting.special


def _limit_passed(case: Case, greeting: Greeting) -> str | None:
    if lacks_mode(case, greeting) and (case.rule in SPECIAL_RULES or not case.is_valid):
        return f"it has no special-token mode {case.args['special']}"
    if not case.is_valid:
        return None
    if "allow" not in greeting.special and _encodes_a_marker(case):
        return "it has no special-token mode allow"
    if greeting.max_id < MAX_ID and _largest_id(case) > greeting.max_id:
        return f"its largest ID is {greeting.max_id:,}"
    is_held = greeting.stride and case.op != "windows" and "stride" in case.args
    if is_held and case.args["stride"] != stride_for(greeting.stride, case.args):
        return f"its stride is fixed at {greeting.stride}"
    return None


def _encodes_a_marker(case: Case) -> bool:
    """The operations that take no mode encode in mode allow."""
    if not case.encoding or case.op in ("encode", "decode", "contexts"):
        return False
    if case.op == "roundtrip":
        special_ids = set(ENCODINGS[case.encoding]["special_tokens"].values())
        return not special_ids.isdisjoint(case.expected["result"]["tokens"])
    request = to_json(case.args)
    return END_OF_TEXT in request or END_OF_TEXT.encode().hex() in request


def _largest_id(case: Case) -> int:
    def largest(value: Any) -> int:
        return max(map(largest, value), default=0) if isinstance(value, list) else value or 0

    operation = OPERATIONS[case.op]
    sides = ((operation.args, case.args), (operation.result, case.expected["result"]))
    held = [
        values.get(n) for types, values in sides for n in types if types[n].strip("[]?") == "id"
    ]
    return largest(held)
