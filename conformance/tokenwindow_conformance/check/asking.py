"""Getting a port's answer to one case. A few kinds of case take more than sending it."""

import re
from collections.abc import Callable
from contextlib import suppress
from math import ceil, log
from typing import Any

from tokenwindow_reference.tables import ENCODINGS

from ..fixtures.case import Case
from ..fixtures.outcome import Outcome, Status
from ..ports.connection import Connection, Hang
from ..ports.replies import Breakdown, Reply
from ..protocol.messages import UNSUPPORTED, to_json
from .conventions import draws_at_random
from .offers import lacks_mode
from .plan import Plan

MISSED_START_CHANCE = 1e-9  # that a sound sampler never draws some start of a case


def ask(connection: Connection, case: Case, plan: Plan, then: Case | None = None) -> Outcome:
    """`then` must be asked next. The port can work on it while this answer is judged."""
    reply: Reply | None
    try:
        if special_way := _special_way(case, connection, plan):
            reply = special_way(connection, case)
        else:
            if not connection.is_waiting:
                _send(connection, case, plan)
            if then and not _special_way(then, connection, plan):
                _send(connection, then, plan)
            reply = connection.receive(case.is_result)
    except Breakdown as error:
        return Outcome(case, Status.FAILED, note=str(error), hung=isinstance(error, Hang))
    if reply is None:
        return Outcome(case, Status.PASSED)
    got, message = reply
    if got.get("error") == UNSUPPORTED and plan.suite.standard.is_right:
        return Outcome(case, Status.UNSUPPORTED, note=message or "it replied so")
    if case.accepts(got):
        return Outcome(case, Status.PASSED)
    return Outcome(case, Status.FAILED, got, message)


def _send(connection: Connection, case: Case, plan: Plan) -> None:
    # Measuring a case takes time, and no golden answer is long enough to look like a flood.
    connection.send(case.op, case.args_json(), 0 if plan.suite.standard.is_golden else case.size)


def _special_way(
    case: Case, connection: Connection, plan: Plan
) -> Callable[[Connection, Case], Reply] | None:
    if case.op == "windows" and case.is_valid and draws_at_random(plan.convention):
        return pooled_rows
    if case.op == "decode" and connection.greeting.decode == "bytes":
        return _decode_to_bytes
    if plan.follows_spec and lacks_mode(case, connection.greeting):
        return _encode_by_stretches
    return None


def _decode_to_bytes(connection: Connection, case: Case) -> Reply:
    """The text follows from the bytes (D2), so a port that gives only those is held to them."""
    got, message = connection.ask(case.op, case.args, case.size)
    with suppress(KeyError, TypeError, ValueError):
        got["result"]["text"] = bytes.fromhex(got["result"]["hex"]).decode(errors="replace")
    return got, message


def pooled_rows(connection: Connection, case: Case) -> Reply:
    """The distinct rows of many random batches, in order. They must be every window at stride 1."""
    choices = len(case.expected["result"]["inputs"]) + 1  # so that one start too many shows too
    wanted = ceil(choices * log(choices / MISSED_START_CHANCE))
    rows: dict[str, Any] = {}
    while wanted > 0:
        got, message = connection.ask(case.op, case.args, case.size)
        inputs, targets = (got.get("result", {}).get(key) for key in ("inputs", "targets"))
        if not (type(inputs) is type(targets) is list and 0 < len(inputs) == len(targets)):
            return got, message
        rows |= {to_json(row): row for row in zip(inputs, targets, strict=True)}
        wanted -= len(inputs)

    places = {to_json([token]): place for place, token in enumerate(case.args["tokens"])}

    def start(row: Any) -> int:
        return places.get(to_json(row[0][:1]), len(places)) if type(row[0]) is list else 0

    inputs, targets = map(list, zip(*sorted(rows.values(), key=start), strict=True))
    return {"result": {"inputs": inputs, "targets": targets}}, ""


def _encode_by_stretches(connection: Connection, case: Case) -> Reply:
    """The stretches between special tokens are whole texts (E5), and alike in every mode."""
    special_ids = ENCODINGS[str(case.encoding)]["special_tokens"]
    markers = "|".join(map(re.escape, special_ids))
    tokens = []
    for number, part in enumerate(re.split(f"({markers})", case.args["text"])):
        if number % 2:
            tokens.append(special_ids[part])
            continue
        args = case.args | {"text": part, "special": connection.greeting.special[0]}
        got, message = connection.ask(case.op, args, case.size)
        if not isinstance(got.get("result", {}).get("tokens"), list):
            return got, message
        tokens += got["result"]["tokens"]
    return {"result": {"tokens": tokens}}, ""
