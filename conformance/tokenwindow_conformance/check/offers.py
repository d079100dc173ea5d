"""Fitting a case to what a port's greeting offers, or saying why it cannot be asked."""

from dataclasses import replace
from typing import Any

from tokenwindow_reference.tables import ENCODINGS
from tokenwindow_reference.tokenizer import SPECIAL_MODES

from ..fixtures.case import Case
from ..fixtures.outcome import Outcome, Status
from ..fixtures.selection import name_among
from ..fixtures.third_party import VOCABULARIES
from ..ports.port import Port
from ..protocol.greeting import MAX_ID, Greeting
from ..protocol.messages import UNSUPPORTED, Json
from ..protocol.operations import OPERATIONS
from .conventions import stride_for
from .plan import Plan

SPECIAL_RULES = ("E5", "E6")


def fitted(case: Case, greeting: Greeting, plan: Plan) -> Case:
    """The case under the port's own name for its encoding, and in a mode that the port has."""
    if plan.follows_spec:
        name = case.encoding and name_among(case.encoding, greeting.encodings)
        is_renamed = name not in (None, case.encoding)
        return replace(case, args=case.args | {"encoding": name}) if is_renamed else case
    if not plan.suite.standard.is_right:  # a limit that a port has gained since is a change
        return case
    changes = {}
    if (name := plan.own_encoding(greeting)) != plan.suite.encoding:
        changes["encoding"] = name
    if lacks_mode(case, greeting) and not _holds_a_marker(case, plan):
        changes["special"] = greeting.special[0]
    return replace(case, args=case.args | changes) if changes else case


def not_asked(case: Case, greeting: Greeting, port: Port, plan: Plan) -> Outcome | None:
    outcome = _obstacle(case, greeting, port, plan)
    if outcome and outcome.status is Status.UNSUPPORTED and not plan.suite.standard.is_right:
        # The snapshot shows that it once answered.
        return Outcome(case, Status.FAILED, {"error": UNSUPPORTED}, outcome.note)
    return outcome


def _obstacle(case: Case, greeting: Greeting, port: Port, plan: Plan) -> Outcome | None:
    if case.op not in greeting.ops:
        return _undeclared(case, case.op)
    is_suites_own = plan.suite.encoding and OPERATIONS[case.op].takes_encoding
    encoding = plan.own_encoding(greeting) if is_suites_own else case.encoding
    if encoding and encoding not in greeting.encodings:
        if port.bundled and encoding in VOCABULARIES:
            note = f"{VOCABULARIES[encoding].file} is not here: run `tokenwindow fetch`"
            return Outcome(case, Status.NOT_RUN, note=note)
        if greeting.encodings or not plan.tokenizer:
            return _undeclared(case, encoding)
    if case.absent:
        return Outcome(case, Status.NOT_RUN, note=case.absent)
    if plan.suite.standard.is_right and (limit := _limit_passed(case, greeting, plan)):
        return Outcome(case, Status.UNSUPPORTED, note=limit)
    return None


def _undeclared(case: Case, name: str) -> Outcome:
    note = f"the port does not declare {name}"
    return Outcome(case, Status.UNSUPPORTED, note=note, undeclared=name)


def lacks_mode(case: Case, greeting: Greeting) -> bool:
    lacking = case.op == "encode" and [m for m in SPECIAL_MODES if m not in greeting.special]
    return bool(lacking and case.args.get("special") in lacking)


def _limit_passed(case: Case, greeting: Greeting, plan: Plan) -> str | None:
    if lacks_mode(case, greeting) and _needs_its_mode(case, plan):
        return f"it has no special-token mode {case.args['special']}"
    if not case.is_valid:
        return None
    if "allow" not in greeting.special and _needs_special_tokens(case, plan):
        return "it has no special-token mode allow"
    if greeting.max_id < MAX_ID and _largest_id(case) > greeting.max_id:
        return f"its largest ID is {greeting.max_id:,}"
    is_held = greeting.stride and case.op != "windows" and "stride" in case.args
    if is_held and case.args["stride"] != stride_for(greeting.stride, case.args):
        return f"its stride is fixed at {greeting.stride}"
    return None


def _needs_its_mode(case: Case, plan: Plan) -> bool:
    """If not, the text is alike in every mode, or can be sent without its special tokens."""
    if not case.is_valid or case.rule in SPECIAL_RULES:
        return True
    can_be_cut = plan.follows_spec and case.args["special"] == "allow"
    return not can_be_cut and _holds_a_marker(case, plan)


def _holds_a_marker(case: Case, plan: Plan) -> bool:
    return any(marker in case.args["text"] for marker in _special_tokens(case, plan))


def _special_tokens(case: Case, plan: Plan) -> dict[str, int]:
    if plan.follows_spec and case.encoding:
        return dict(ENCODINGS[case.encoding]["special_tokens"])
    return plan.suite.special_tokens


def _needs_special_tokens(case: Case, plan: Plan) -> bool:
    if case.op == "roundtrip" or not plan.follows_spec:
        special_ids = set(_special_tokens(case, plan).values())
        if case.op == "decode":
            return not special_ids.isdisjoint(case.args["tokens"])
        # A normalizer can make a special token of other text. Plain text can give the unknown one.
        special_ids -= {plan.suite.unknown_token}
        return not special_ids.isdisjoint(case.expected["result"]["tokens"])
    if not case.encoding or case.op in ("encode", "decode", "contexts"):
        return False
    if case.args.get("special", "allow") != "allow":
        return False
    request = case.args_json()  # the operations that take no mode encode in mode allow
    return any(m in request or m.encode().hex() in request for m in _special_tokens(case, plan))


def _largest_id(case: Case) -> int:
    def largest(value: Any) -> int:
        return max(map(largest, value), default=0) if isinstance(value, list) else value or 0

    def ids(types: dict[str, str], values: Json) -> list[Any]:
        return [values.get(name) for name in types if types[name].strip("[]?") == "id"]

    operation = OPERATIONS[case.op]
    held = ids(operation.args, case.args)
    if "tokens" not in case.args:  # otherwise the answer, which is slow to build, has no other IDs
        held += ids(operation.result, case.expected["result"])
    return largest(held)
