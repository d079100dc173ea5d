"""The lines around the failures on the screen: each port's score, its stages and its verdict."""

from collections.abc import Iterator

from ...terminal import counted, printable
from ..laws import wording
from ..run import CHANGED, PARTIAL, RIGHT, Run
from . import summary

Lines = Iterator[tuple[str, str]]  # each line's text and style

NOUNS = {"tokens": "token", "windows": "window", "batches": "batch"}
ACCEPTING = "if the change is deliberate, repeat the `tokenwindow emit` that made it, with --accept"


def opening(run: Run) -> Lines:
    suite = run.plan.suite
    if not suite.standard.is_right:
        yield f"{run.name} is compared with a snapshot of {suite.origin}", "bold"
    else:
        is_wrong = run.score(valid=True)[0] or (run.laws and run.laws.faults)
        colour = "red" if is_wrong else "yellow" if run.is_too_slow else "green"
        score = summary.on_valid_input(run)
        line = wording.first_line(run, score) if run.port.source else f"{run.name} is {score}"
        yield line, f"bold {colour}"
        if not run.plan.follows_spec:
            yield f"  the right answers are those of {suite.origin}", ""
        elif run.level == "full":
            is_lenient = run.score(valid=False)[0]
            yield f"  invalid input: {summary.on_refusals(run)}", "yellow" if is_lenient else ""
    for note in run.greeting.notes if run.greeting else []:
        yield f"  {note}", ""


def table(runs: list[Run]) -> Lines:
    heading = ["stage", *(printable(run.name) for run in runs)]
    rows = summary.stage_rows(runs)
    widths = [max(map(len, column)) + 4 for column in zip(heading, *rows.values(), strict=True)]

    def aligned(row: list[str]) -> str:
        return "".join(map(str.ljust, row, widths)).rstrip()

    if len(rows) > 1:
        failing = {outcome.case.stage for run in runs for outcome in run.failures}
        yield aligned(heading), "bold"
        for stage, row in rows.items():
            yield aligned(row), "red" if stage in failing else ""


def headlines(runs: list[Run]) -> Lines:
    """Only for a port without wrong answers: a right count must not reassure."""
    width = max((len(run.name) for run in runs), default=0)
    for run in (run for run in runs if not run.score(valid=True)[0]):
        yield from wording.stories(run)
        for text, counts in ({} if run.laws else summary.headlines(run)).items():
            figures = ", ".join(counted(count, NOUNS[kind]) for kind, count in counts.items())
            port = "" if run.port.source and len(runs) == 1 else f"{run.name:{width}}  "
            yield f"{port}{text}: {figures}", ""


def verdicts(runs: list[Run]) -> Lines:
    if any(not run.obstacle for run in runs):
        yield f"suite: {summary.suite(runs[0])}", ""
    for run in runs:
        yield from _verdict(run, is_alone=len(runs) == 1)


def _verdict(run: Run, is_alone: bool) -> Lines:
    verdict = summary.verdict(run)
    if run.exit_status == 1 and not run.failed:
        verdict += " (--strict fails it)"
    colour = "red" if run.exit_status else "yellow" if run.verdict == PARTIAL else "green"
    cause, *advice = run.obstacle or [summary.totals(run)]
    is_plain_pass = verdict == RIGHT or not (run.outcomes or run.exit_status)
    if not (run.port.source and is_alone and is_plain_pass):  # its first line has said so
        if run.laws and run.laws.faults:
            cause = ", ".join(filter(None, [cause, counted(len(run.laws.faults), "fault")]))
        if run.changes:
            cause += ", but its own batches differ"
        yield f"{run.name}: {verdict}: {cause}".removesuffix(": "), f"bold {colour}"
    yield from ((line, "") for line in advice)
    yield from ((f"  {problem}", "red") for problem in run.problems)
    if run.level == "values" and run.plan.follows_spec and not run.obstacle:
        yield f"  invalid input: {summary.on_refusals(run)}", ""
    if run.verdict == CHANGED:
        yield f"  {ACCEPTING}", ""
    yield from ((f"  {limit}", "") for limit in summary.limits(run))
