"""The verdict on the user's own code, in words: how much it matters, and what was not run."""

from collections.abc import Iterator
from typing import Any

from ...fixtures.outcome import Outcome, Status
from ...terminal import counted
from ..run import Run

Lines = Iterator[tuple[str, str]]  # each line's text and style


def first_line(run: Run, on_cases: str) -> str:
    """`on_cases` is the score, as in "right on valid input: 279 cases"."""
    if faults := run.laws.faults if run.laws else []:
        effect = faults[0].effect or faults[0].summary
        return f"{run.name} is wrong on valid input. This is serious: {effect}"
    if run.failures:
        wrong = [group for group in run.groups if group.is_wrong_answer]
        effect = wrong[0].effect if wrong else ""
        if wrong and all(group.convention for group in wrong):
            other, ours = wrong[0].convention, run.plan.convention
            return f"{run.name} follows the convention {other}, and not {ours}. Effect: {effect}"
        weight = "This is mild: only its last window differs" if is_mild(run) else ""
        weight = weight or (effect and f"Effect: {effect}")
        return f"{run.name} is {on_cases}. {weight}".removesuffix(". ")
    if run.is_too_slow:
        slow, passed = (len(run.having(status)) for status in (Status.TOO_SLOW, Status.PASSED))
        return f"{run.name} is too slow to check: {passed:,} cases passed, and {slow:,} timed out"
    verdict = f"{run.name} is {on_cases}" if run.outcomes else f"{run.name} breaks no law"
    notes = len(run.laws.findings) if run.laws else 0
    return f"{verdict}. Read the {counted(notes, 'note')} below" if notes else verdict


def is_mild(run: Run) -> bool:
    return all(map(_differs_in_its_last_window, run.failures))


def findings(run: Run) -> Lines:
    """As audit shows them."""
    for finding in run.laws.findings if run.laws else []:
        if finding.severity == "note":
            yield f"note {finding.kind}   {finding.summary}", "yellow"
        else:
            yield f"FAULT {finding.kind}   {finding.summary}", "bold red"
            yield from ((f"  {line}", "") for line in finding.details)
        advice = {"likely cause": finding.cause, "effect": finding.effect, "fix": finding.fix}
        yield from ((f"  {key}: {text}", "") for key, text in advice.items() if text)


def stories(run: Run) -> Lines:
    for name, (count, length, stride) in run.laws.stories.items() if run.laws else ():
        yield f"{name}: {counted(count, 'window')}, at length {length} and stride {stride}", ""


def extent(run: Run) -> list[str]:
    laws = run.laws
    parts = {"held to the laws": laws.held_to, "not run": laws.not_run} if laws else {}
    return [f"{lead}: {'; '.join(works)}" for lead, works in parts.items() if works]


def _differs_in_its_last_window(outcome: Outcome) -> bool:
    """By one whole row, which can be stacked with the others."""
    got, right = ((side or {}).get("result", {}) for side in (outcome.got, outcome.case.expected))
    if outcome.case.op != "windows" or not got or not right:
        return False

    def is_close(rows: Any, expected: list[Any]) -> bool:
        shared = max(len(rows), len(expected)) - 1
        is_whole = all(len(row) == len(expected[0]) for row in rows)
        return is_whole and str(rows[:shared]) == str(expected[:shared])

    return all(is_close(got[key], right[key]) for key in ("inputs", "targets"))
