"""Putting a plan's cases to one port."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice, tee, zip_longest
from time import monotonic

from ..errors import CannotRun
from ..fixtures.case import Case
from ..fixtures.outcome import Outcome, Status
from ..ports.connection import Connection
from ..ports.port import Port
from ..ports.replies import Breakdown
from ..protocol.greeting import Greeting
from ..protocol.messages import TOO_SLOW
from . import conventions
from .asking import ask
from .diagnosing import diagnose
from .laws.asking import hold_to_laws, is_own_tokenizer
from .offers import fitted, not_asked
from .plan import DEFAULT_CONVENTION, Plan
from .reruns import add_reruns
from .run import Run

MAX_BREAKDOWNS = 20
MAX_HANGS = 3
Watcher = Callable[[Run, int], None]  # told after each case, with the number of cases in all


def run_port(port: Port, plan: Plan, watch: Watcher = lambda run, total: None) -> Run:
    run = Run(port, plan=plan)
    try:
        with plan.connect(port) as connection:
            run.greeting = connection.greeting
            if port.source and plan.follows_spec and run.greeting.convention:
                run.plan = plan = replace(plan, convention=run.greeting.convention)
            cases = _cases(run, connection.greeting)
            try:
                _ask_all(run, connection, cases, watch)
                run.groups = diagnose(run, connection)
                run.laws = hold_to_laws(run, connection)
                connection.finish()
            except Breakdown as error:
                run.problems.append(str(error))
                run.groups = run.groups or diagnose(run)
        if not (plan.suite.standard.is_right or plan.is_filtered or run.failed):
            from ..snapshots.own_batches import recheck  # it needs NumPy, which is slow to import

            run.changes, uncovered = recheck(port, plan.suite, plan.timeout)
            run.limits += uncovered
    except CannotRun as error:
        run.obstacle = error.lines()
        return run

    stopped = partial(Outcome, status=Status.NOT_RUN, note="the run was stopped")
    run.outcomes += map(stopped, cases[len(run.outcomes) :])
    has_laws = run.laws and (run.laws.faults or (run.laws.held_to and not cases))
    if not has_laws and not run.having(Status.PASSED, Status.FAILED, Status.KNOWN, Status.TOO_SLOW):
        reason = run.outcomes[0].note if cases else "none is for this port, level and convention"
        run.obstacle = [f"no case was run: {reason}"]
    elif cases:
        run.problems += plan.known.problems(run.outcomes, is_whole=not plan.is_filtered)
    add_reruns(run)
    is_narrowed = plan.is_filtered or plan.level or plan.profiles or plan.encodings
    run.limits += plan.known.stale() + ([] if is_narrowed else plan.known.mended(run.outcomes))
    return run


def _cases(run: Run, greeting: Greeting) -> list[Case]:
    """The plan's cases as this port is to be asked them. What is left out goes into the limits."""
    plan = run.plan
    if is_own_tokenizer(run, greeting):
        return []
    cases = [fitted(case, greeting, plan) for case in plan.cases_for(run.port, greeting.ops)]
    if plan.follows_spec:
        cases = conventions.restate_all(cases, plan.convention, greeting)
    if greeting.decode == "bytes":
        run.limits.append("its decoder gives bytes alone, so no text of its making was checked")
    if greeting.stride and plan.convention == DEFAULT_CONVENTION and not run.port.source:
        run.limits.append(f"its stride is fixed at {greeting.stride}, so no other was tried")
    if plan.convention != DEFAULT_CONVENTION:
        run.limits.append(f"under --convention {plan.convention}, nothing but windows is checked")
    if conventions.draws_at_random(plan.convention):
        run.limits.append("each case is asked many times, and its distinct rows are compared")
    if plan.patterns:
        patterns = " or ".join(map(repr, plan.patterns))
        run.limits.append(f"filtered: only the cases whose ID matches {patterns} were chosen")
    if plan.only:
        run.limits.append(f"filtered: only the cases that {plan.only} lists were chosen")
    if plan.encodings and plan.follows_spec:
        run.limits.append(f"filtered: no encoding but {' and '.join(plan.encodings)} was chosen")
    asks_everything = run.level == "full" or not plan.suite.standard.is_right
    return [case for case in cases if case.is_valid or asks_everything]


def _ask_all(run: Run, connection: Connection, cases: list[Case], watch: Watcher) -> None:
    plan = run.plan
    breakdowns = hangs = 0
    turns, ahead = tee(
        (case, not_asked(case, connection.greeting, run.port, plan) or plan.known.skipped(case))
        for case in cases
    )
    for (case, outcome), upcoming in zip_longest(turns, islice(ahead, 1, None)):
        if not outcome:
            started = monotonic()
            # A failure that is being recorded is asked twice, so nothing can be sent ahead.
            is_sure = upcoming and not upcoming[1] and not plan.recording
            outcome = ask(connection, case, plan, upcoming[0] if is_sure else None)
            outcome.seconds = monotonic() - started
            # The user's own code has no pipe to flush, so only its speed can be at fault.
            is_late = outcome.hung or (outcome.answer or {}).get("error") == TOO_SLOW
            if run.port.source and is_late:
                hangs += outcome.hung
                note = "it was stopped before it had finished"
                outcome = Outcome(case, Status.TOO_SLOW, note=note, seconds=outcome.seconds)
            if plan.recording and outcome.status is Status.FAILED and outcome.got:
                outcome.varies = ask(connection, case, plan).got != outcome.got
            plan.known.excuse(outcome)
        run.outcomes.append(outcome)
        watch(run, len(cases))

        if outcome.status is Status.FAILED and not outcome.is_answered:
            breakdowns, hangs = breakdowns + 1, hangs + outcome.hung
        # A list of known failures must reach the last case, so only much lost time may stop it.
        if hangs >= MAX_HANGS and run.port.source:
            return
        if hangs >= (MAX_BREAKDOWNS if plan.recording else MAX_HANGS):
            advice = "--timeout allows more, and a list of known failures can skip those cases"
            raise Breakdown(f"stopped after the adapter hung {hangs} times: {advice}")
        if breakdowns >= MAX_BREAKDOWNS and not plan.recording:
            raise Breakdown(f"stopped after the adapter broke down {breakdowns} times")
