"""`tokenwindow fuzz`: seeded questions for a port and an oracle, until their answers differ."""

from collections import Counter
from dataclasses import replace
from hashlib import sha256
from itertools import cycle
from time import monotonic

from tokenwindow_reference.tables import ENCODINGS

from ..cases.generated.questions import Answered
from ..check.asking import ask
from ..check.conventions import stride_for
from ..check.offers import fitted, not_asked
from ..check.reproduce import ask_afresh, earlier_requests
from ..check.run import Run
from ..diagnosis.shrinker import Prober, shrink
from ..errors import CannotRun
from ..fixtures.case import Case
from ..fixtures.outcome import Outcome, Status
from ..fixtures.selection import name_among
from ..ports.connection import Connection
from ..protocol.arguments.argument import Dice
from ..protocol.messages import Json, to_json
from ..protocol.operations import OPERATIONS
from ..terminal import counted
from .drawing import sequence
from .oracles import Oracle
from .tolerances import Tolerances

MIN_REQUESTS = 100  # fewer are no pass, and neither is an operation that was never asked
OVERTIME_SECONDS = 30  # allowed to reach that
# Most faults are in these, so they get a turn again after each few of the others.
FAVOURED = ("encode", "windows", "batches")


class Fuzzer:
    def __init__(self, connection: Connection, run: Run, oracle: Oracle, seed: int) -> None:
        self.asked: Counter[str] = Counter()
        self._connection, self._run, self._oracle, self._seed = connection, run, oracle, seed
        self._tolerances = Tolerances(run.port, run.plan)
        self._history: list[Outcome] = []
        self._ops = self._choose_ops()

    def _choose_ops(self) -> list[str]:
        """The operations to fuzz. The run's limits say why any declared one is left out."""
        run, greeting = self._run, self._connection.greeting
        encoding, left_out = self._oracle.given["encoding"], self._tolerances.left_out
        ops = [op for op in self._oracle.questions if op in greeting.ops]
        unusable = []
        if run.plan.follows_spec and not name_among(encoding, greeting.encodings):
            if greeting.encodings or encoding != next(iter(ENCODINGS)):
                raise CannotRun(f"{run.name} does not declare {encoding}: nothing was fuzzed")
            unusable = [op for op in ops if OPERATIONS[op].takes_encoding]
        for skipped, reason in (
            (unusable, "it declares no encoding"),
            (left_out, "known failures"),
        ):
            if skipped:
                run.limits.append(f"skipped {', '.join(skipped)}: {reason}")
        if not (ops := [op for op in ops if op not in (*unusable, *left_out)]):
            raise CannotRun("; ".join([f"{run.name} has nothing to fuzz", *run.limits]))
        return ops

    def search(self, seconds: float) -> Outcome | None:
        """The first disagreement, if there is one."""
        ops, oracle, dice = self._ops, self._oracle, Dice(self._seed)
        favoured = [op for op in FAVOURED if op in ops]
        lap = [op for at in range(0, len(ops), 4) for op in (*ops[at : at + 4], *favoured)]
        refusals = self._run.level == "full" and self._run.plan.follows_spec
        deadline, turns = monotonic() + seconds, Counter[str]()
        for op in cycle(lap):
            if monotonic() > deadline + (0 if self._has_tried_enough() else OVERTIME_SECONDS):
                break
            questions = oracle.questions[op]
            if self.asked[op] and not questions.plainest and dice.below(50):
                continue  # its every request is costly
            drawn = sequence(questions, dice, oracle.given, oracle.fragments, refusals, turns[op])
            turns[op] += 1
            for answered in drawn:
                if ("result" in answered[1] or refusals) and (found := self._fails(op, answered)):
                    return found
        if not self._has_tried_enough():
            tried = f"{counted(self.asked.total(), 'request')} in {len(self.asked)} of its ops"
            raise CannotRun(f"{self._run.name} answered only {tried}, which is too few for a pass")
        return None

    def _has_tried_enough(self) -> bool:
        return self.asked.total() >= MIN_REQUESTS and all(self.asked[op] for op in self._ops)

    def _fails(self, op: str, answered: Answered) -> Outcome | None:
        args, expected = answered
        fixed = self._connection.greeting.stride
        if fixed and "stride" in args:
            args = args | {"stride": stride_for(fixed, args)}
            expected = self._oracle.questions[op].answer(args)
            if "error" in expected and self._run.level != "full":
                return None
        why = f"Fuzzing with seed {self._seed} found a port that disagrees here."
        outcome = self._ask(Case(f"fuzz/{op}", OPERATIONS[op].rule, why, op, args, expected))
        if outcome.status is Status.FAILED:
            self.asked[op] += 1
            return outcome
        if outcome.status is not Status.UNSUPPORTED:
            self.asked[op] += 1
            self._history.append(outcome)
        return None

    def _ask(self, case: Case) -> Outcome:
        run, greeting, started = self._run, self._connection.greeting, monotonic()
        case = fitted(case, greeting, run.plan)
        outcome = not_asked(case, greeting, run.port, run.plan) or ask(
            self._connection, case, run.plan
        )
        outcome.seconds = monotonic() - started
        if outcome.status is Status.FAILED and self._tolerances.excuse(outcome):
            outcome.status = Status.KNOWN
        return outcome

    def reduce(self, found: Outcome) -> tuple[Outcome, list[Case] | None]:
        """The finding at its smallest, and the earlier requests that it needs, if known."""
        port, plan = self._run.port, self._run.plan
        earlier = earlier_requests(port, plan, self._history, found.case)
        if earlier == []:
            smallest = shrink(found, Prober(self._ask, self._right_answer))
            # Shrinking asks many requests in one process, so it can bring in state of its own.
            if ask_afresh(port, plan, [smallest.case])[0].status is Status.FAILED:
                found = smallest
        name = f"fuzz/{found.case.op}/{sha256(to_json(found.case.args).encode()).hexdigest()[:10]}"
        needed = earlier and [replace(c, id=f"{name}/after/{n}") for n, c in enumerate(earlier, 1)]
        return replace(found, case=replace(found.case, id=name)), needed

    def _right_answer(self, op: str, args: Json) -> Json | None:
        try:
            return self._oracle.questions[op].answer(args)
        except (ValueError, TypeError, LookupError):  # it has a shape that no request may have
            return None
