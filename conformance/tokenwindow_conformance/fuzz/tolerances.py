"""Carrying known failures, which name golden cases, over to requests that no list can name."""

from dataclasses import replace

from ..check.known_failures import KnownFailures
from ..check.plan import Plan
from ..check.runner import run_port
from ..faults import Fault, together
from ..faults.plant import faulty_reply
from ..fixtures.outcome import Outcome
from ..ports.port import Port
from ..protocol.messages import agrees, as_answer


class Tolerances:
    """The known failures are run and diagnosed, to learn what the port may get wrong.

    In an operation whose known wrong answers all have catalogued causes, just those causes are
    excused. Any other operation with known wrong answers is left out.
    """

    def __init__(self, port: Port, plan: Plan) -> None:
        self._known = plan.known
        self._lenient: set[str] = set()
        self._causes: dict[str, dict[Fault | None, None]] = {}
        if plan.known.entries:
            skips = KnownFailures([entry for entry in plan.known.entries if entry.skip])
            listed = replace(plan, known=skips, recording=True)
            # Whole operations, because a diagnosis needs the cases that pass too.
            ops = {c.op for c in plan.all_cases if any(e.covers(c) for e in plan.known.entries)}
            listed.all_cases = [case for case in plan.all_cases if case.op in ops]
            for group in run_port(port, listed).groups:
                for outcome in filter(self._is_listed, group.members):
                    if outcome.case.is_valid:
                        self._causes.setdefault(outcome.case.op, {})[group.cause] = None
                    else:
                        self._lenient.add(outcome.case.op)
        self.left_out = [op for op, causes in self._causes.items() if None in causes]

    def _is_listed(self, outcome: Outcome) -> bool:
        return any(entry.excuses(outcome) for entry in self._known.entries)

    def excuse(self, outcome: Outcome) -> bool:
        case = outcome.case
        if self._is_listed(outcome) or (not case.is_valid and case.op in self._lenient):
            return True
        causes = tuple(filter(None, self._causes.get(case.op, ())))
        faults = filter(None, [*causes, together(causes)] if causes else [])
        answers = (as_answer(faulty_reply(fault, case.op, case.args)) for fault in faults)
        return any(agrees(answer, outcome.got or {}) for answer in answers)
