"""The last resort, for a mistake that no text shows: a golden case that it gets wrong."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Any

from tokenwindow_reference import available_encodings

from ...faults import Fault
from ...faults.plant import faulty_reply
from ...fixtures.case import Case
from ...fixtures.read import Suite
from ...protocol.messages import Json, agrees, as_answer
from ...terminal import printable
from .. import cutters
from ..sentences import sentence
from .probes import Output, Row
from .trial import compared

BRIEF = 60  # characters


def golden_offer(fault: Fault) -> Json | None:
    """The golden case with the shortest request that the mistake gets wrong."""
    if fault.slow:
        return None
    of_stage = [case for case in _cases() if case.stage == fault.stage]
    others = (case for case in _cases() if case.stage != fault.stage)
    # Not by `size`, for which every long answer would have to be worked out.
    for case in chain(sorted(of_stage, key=lambda case: len(case.args_json())), others):
        got = as_answer(faulty_reply(fault, case.op, case.args))
        if not agrees(case.expected, got):
            says = sentence("offer", change=f"the golden case {case.id}")
            return {"says": says, "change": {}, "case": case.id, "trial": _of_case(case, got)}
    return None


@cache
def _cases() -> list[Case]:
    here = (None, *available_encodings())
    return [case for case in Suite().cases() if not case.absent and case.encoding in here]


def _of_case(case: Case, got: Json) -> Json:
    cutter = cutters.named(case.encoding) if case.encoding and case.op == "encode" else None
    answers = (case.expected, got)
    is_short = not cutter and all(len(_whole(answer)) <= BRIEF for answer in answers)
    rows = [[("", {"answer": [_whole(a)]})] if is_short else _rows(a) for a in answers]
    right, wrong = (Output("", "answer", 1, side, cutter) for side in rows)
    request = ", ".join(f"{key} {_brief(value)}" for key, value in case.args.items())
    found = compared(lambda: right, lambda: wrong)
    return found | {
        "how": printable(f"{case.op}, with {request}"),
        "summary": f"The case checks this. {case.why}",
    }


def _whole(answer: Json) -> str:
    return json.dumps(answer.get("result", answer), ensure_ascii=False, separators=(",", ":"))


def _rows(answer: Json) -> Iterator[tuple[str, Row]]:
    if "error" in answer:
        yield "", {"answer": [_whole(answer)]}
    for value in answer.get("result", {}).values():
        yield from (("", {"answer": row}) for row in _flattened(value))


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, list) and value and all(isinstance(item, list) for item in value):
        for item in value:
            yield from _flattened(item)
    else:
        yield value if isinstance(value, list | str) else [value]


def _brief(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= BRIEF else f"{text[:BRIEF]}…"
