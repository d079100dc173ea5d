"""The report in the terminal: wrong answers first, then lenience, then what was not checked."""

from collections.abc import Iterator

from ...diagnosis.group import Group, shown_in_full
from ...terminal import counted, say
from ..laws.wording import findings
from ..run import Run
from .difference import describe
from .verdict import Lines, headlines, opening, table, verdicts

NAMED = 3


def show(runs: list[Run]) -> None:
    for text, style in lines(runs):
        say(text, style)


def lines(runs: list[Run]) -> Lines:
    ran = [run for run in runs if not run.obstacle]
    blocks = [[line for run in ran for line in opening(run)]]
    for wrong_answers in (True, False):
        for run in ran:
            groups = [group for group in run.groups if group.is_wrong_answer == wrong_answers]
            named = f" ({run.name})" if len(runs) > 1 else ""
            shown = shown_in_full(groups)
            blocks += [list(failure(run, group, named)) for group in shown]
            blocks.append([_in_one_line(run, group, named) for group in groups[len(shown) :]])
    blocks += [[*findings(run), *((line, "") for line in run.changes)] for run in ran]
    blocks += [list(table(ran)), list(headlines(ran)), list(verdicts(runs))]
    for number, block in enumerate(filter(None, blocks)):
        if number:
            yield "", ""
        yield from block


def failure(run: Run, group: Group, named: str = "") -> Lines:
    """The heading says what is wrong, if that is known, and otherwise what the case is for."""
    case = group.outcomes[0].case
    label, style = _label(run, group)
    said = [] if group.cause else group.observations[:1]
    purpose = f"rule {case.rule}: {case.why}" if run.plan.follows_spec else case.why
    yield f"{label} {case.id}{named}   {said[0] if said else purpose}", style
    yield from ((f"  {line}", "") for line in _details(run, group, group.observations[len(said) :]))


def _details(run: Run, group: Group, observations: list[str]) -> Iterator[str]:
    request, *difference = describe(group.shown, run.plan.suite)
    yield f"shrunk to {request}" if group.shrunk else request
    yield from difference
    if cause := group.cause:
        yield f"likely cause: {cause.cause} [{cause.name}, rule {cause.rule}]"
    if group.rivals:
        names = [fault.name for fault in group.rivals]
        yield f"{counted(len(names), 'other fault')} would fit as well: {_some(names)}"
    yield from (f"observed: {observation}" for observation in observations)
    if group.earlier:
        yield f"the rerun first asks {counted(len(group.earlier), 'case')}: {_some(group.earlier)}"
    # Every failure of a tokenizer has the one effect, so its suite does not repeat that.
    if group.effect and group.is_wrong_answer and run.plan.follows_spec:
        yield f"effect: {group.effect}"
    if group.fix:
        yield f"fix: {group.fix}"
    if more := _others(group):
        yield f"and {more}"
    if group.rerun:
        yield f"rerun: {group.rerun}"


def _others(group: Group) -> str:
    """Only the failures that were compared with the first are said to be like it."""
    first, *rest = group.outcomes
    how = (
        "with this cause" if group.cause else "like it" if group.findings else f"in {first.case.op}"
    )
    said = [f"{len(rest):,} more {how}, such as {rest[0].case.id}"] if rest else []
    if group.not_replayed:
        said.append(f"{counted(len(group.not_replayed), 'failure')} that may be related")
    return ", and ".join(said)


def _in_one_line(run: Run, group: Group, named: str) -> tuple[str, str]:
    heading = f"{_label(run, group)[0]} {group.outcomes[0].case.id}{named}"
    return f"{heading}   {counted(len(group.members), 'case')}: {group.reason}", ""


def _label(run: Run, group: Group) -> tuple[str, str]:
    is_lenience = run.plan.follows_spec and not group.is_wrong_answer
    return ("LENIENT", "yellow") if is_lenience else ("FAIL", "bold red")


def _some(names: list[str]) -> str:
    return ", ".join(names[:NAMED] if len(names) <= NAMED else [*names[:NAMED], "..."])
