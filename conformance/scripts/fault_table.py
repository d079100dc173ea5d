"""Write docs/faults.md from the catalogue.

With --measure, plant each fault, or those that are named, and count how many the cases catch and
the diagnosis names. That takes minutes; `pytest conformance/tests/faults` proves the catches alone.
"""

import gc
import sys
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tokenwindow_conformance.check.diagnosing import diagnose
from tokenwindow_conformance.check.plan import Plan
from tokenwindow_conformance.check.run import Run
from tokenwindow_conformance.check.runner import run_port
from tokenwindow_conformance.faults import Fault, catalogue
from tokenwindow_conformance.faults.plant import CRASHED, faulty_reply
from tokenwindow_conformance.fixtures.case import Case
from tokenwindow_conformance.fixtures.outcome import Outcome, Status
from tokenwindow_conformance.fixtures.third_party import TEXTS, VOCABULARIES
from tokenwindow_conformance.ports.port import Port
from tokenwindow_conformance.protocol.messages import agrees, as_answer
from tokenwindow_conformance.protocol.operations import STAGES

PAGE = Path(__file__).parents[2] / "docs" / "faults.md"
GENERATED_FROM = "<!-- Generated from here on by `tox -e faults`. -->\n"
VERDICT_ALONE = {
    f"texts/the-verdict/{case}" for case in ("read", "encode", "l4-s4/windows", "l4-s4/batches")
}
NAMED_AT_LEAST = 0.9
SMALL_CASE = 10_000  # bytes
PLAN = Plan()


@dataclass
class Trial:
    fault: Fault
    caught_by: str | None
    first_cause: Fault | None = None
    verdict_alone: bool = False


def outcome_of(fault: Fault, case: Case) -> Outcome:
    got = as_answer(faulty_reply(fault, case.op, case.args))
    return Outcome(case, Status.PASSED if agrees(case.expected, got) else Status.FAILED, got)


def is_catch(outcome: Outcome) -> bool:
    return outcome.status is Status.FAILED and outcome.got != {"error": CRASHED}


def rounds(cases: list[Case]) -> Iterator[list[Case]]:
    """The small cases an encoding at a time, and then each large one."""
    small = defaultdict(list)
    for case in cases:
        if case.size <= SMALL_CASE:
            small[case.encoding if case.encoding in VOCABULARIES else None].append(case)
    yield from (small[encoding] for encoding in (None, *VOCABULARIES))
    large = [case for case in cases if case.size > SMALL_CASE]
    large.sort(key=lambda case: (case.encoding in VOCABULARIES, case.size))
    yield from ([case] for case in large)


def try_fault(fault: Fault) -> Trial:
    port = Port(argv=(sys.executable, "-m", "tokenwindow_conformance.faults.serve", fault.name))
    if fault.slow:  # only the real runner has a time limit
        late = run_port(port, Plan(patterns=("encode/long/letters",))).having(Status.FAILED)
        return Trial(fault, late[0].case.id if late else None)

    cases = [case for case in PLAN.all_cases if case.stage == fault.stage]
    run = Run(port, plan=PLAN)
    for some in rounds(cases):
        run.outcomes += [outcome_of(fault, case) for case in some]
        if catches := [outcome.case for outcome in run.outcomes if is_catch(outcome)]:
            smallest = min(catches, key=lambda case: (not case.is_valid, case.size))
            alone = any(is_catch(outcome_of(fault, c)) for c in cases if c.id in VERDICT_ALONE)
            return Trial(fault, smallest.id, diagnose(run)[0].cause, alone)
    return Trial(fault, None)


def page() -> str:
    faults = list(catalogue().values())
    lines = ["", f"There are {len(faults)} faults."]
    for stage in STAGES:
        by_rule = defaultdict(list)
        for fault in faults:
            if fault.stage == stage:
                by_rule[fault.rule].append(f"`{fault.name}`")
        if by_rule:
            lines += ["", f"### {stage.capitalize()}", ""]
            rules = sorted(by_rule, key=lambda rule: (rule[0], int(rule[1:])))
            lines += [f"- {rule}: {', '.join(by_rule[rule])}" for rule in rules]
    introduction = PAGE.read_text(encoding="utf-8").partition(GENERATED_FROM)[0]
    return introduction + GENERATED_FROM + "\n".join(lines) + "\n"


def measure(names: list[str]) -> None:
    for download in (*TEXTS.values(), *VOCABULARIES.values()):
        download.find()
    gc.disable()  # the planted copies stay for good, and collecting among them is slow
    trials = []
    for name in names or catalogue():
        trials.append(trial := try_fault(catalogue()[name]))
        cause = trial.first_cause.name if trial.first_cause else "no cause"
        print(f"{name}: caught by {trial.caught_by}, given {cause}", flush=True)
    missed = [trial.fault.name for trial in trials if not trial.caught_by]
    named = sum(trial.first_cause is trial.fault for trial in trials)
    print(
        f"{len(trials)} faults: {len(trials) - len(missed)} caught, {named} named as the first "
        f"likely cause, {sum(trial.verdict_alone for trial in trials)} exposed by The Verdict alone"
    )
    if missed:
        sys.exit(f"no case catches: {', '.join(missed)}")
    if named < NAMED_AT_LEAST * len(trials):
        sys.exit(f"fewer than {NAMED_AT_LEAST:.0%} of the faults are named")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--measure", nargs="*", metavar="NAME", choices=catalogue())
    if (named_faults := parser.parse_args().measure) is None:
        PAGE.write_text(page(), encoding="utf-8")
    else:
        measure(named_faults)
