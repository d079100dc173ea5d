"""The order in which the ways of sorting failures are tried, for each kind of suite."""

from collections.abc import Iterable

from tokenwindow_reference import Tokenizer, TokenWindowError

from ..fixtures.case import Case
from ..fixtures.outcome import Outcome
from ..fixtures.read import Suite
from ..protocol.operations import STAGES
from ..tokenizer_suites.authority import Authority
from ..tokenizer_suites.skipped_steps import skipped_steps
from ..tokenizer_suites.steps import slips
from . import as_if, rows
from .budget import LARGE, cost, replayable
from .causes import catalogued_groups
from .characters import Kind
from .finding import Finding, finding, phrases
from .group import Group, split
from .measuring import findings_of
from .observations import observed_groups
from .shrinker import Ask, Prober
from .smallest import with_smallest
from .tokenizers import Sorter, Vocabulary

MIN_BUDGET = 300_000
SAMPLED = 40


def spec_groups(failures: list[Outcome], passes: list[Outcome], ask: Ask | None) -> list[Group]:
    """For answers that the reference gave."""
    groups = catalogued_groups(failures, passes)
    prober = Prober(ask, causes=[group.cause for group in groups if group.cause])
    for wrong, right in _by_operation(ungrouped(failures, groups), passes):
        fitting = as_if.findings(wrong, right)
        found = []
        if wrong[0].case.op == "encode" and not fitting:
            sorter = Sorter(Vocabulary(_reference_text, r"<\|\w+\|>"), prober, right)
            found = _with_the_rest(
                sorter.groups([o for o in replayable(wrong) if cost(o) < LARGE]), wrong
            )
        if not found:
            observed = observed_groups(wrong, right, fitting)
            groups = [group for group in groups if not _absorbs(observed[0], group)]
            found = _merged(with_smallest(group, right, prober) for group in observed)
        groups += found
    return groups


def _absorbs(observed: Group, caused: Group) -> bool:
    """Takes in a cause's failures if they cut rows wrongly in the very way that the rest do.

    The cause is then only part of a larger mistake, which the catalogue does not have.
    """
    main = [each for each in observed.findings[:1] if each.topic in rows.TOPICS]
    alike = [o for o in caused.outcomes if o.case.op == observed.outcomes[0].case.op]
    measured = (findings_of(o, []) for o in alike[:SAMPLED] if o.case.is_valid)
    told = [said for said in measured if rows.TOPICS & {each.topic for each in said}]
    if not (caused.cause and main and told and all(main[0] in said for said in told)):
        return False
    observed.not_replayed += caused.members
    return True


def tokenizer_groups(
    failures: list[Outcome], passes: list[Outcome], suite: Suite, right: Authority, ask: Ask | None
) -> list[Group]:
    """For a tokenizer's suite, where `tokenizers` is at hand to answer smaller requests."""
    by_name = {slip.what: slip for slip in slips(right.source)}
    steps = [step for step in skipped_steps(suite, failures, passes) if step[0][0] in by_name]
    fitting = {_step(names): by_name[names[0]].answerer() for names, _ in steps}
    # A few of the failures that a step explains are enough to find its shortest example.
    explained = {outcome: _step(names) for names, some in steps for outcome in some[SAMPLED:]}

    def mistake_in(outcome: Outcome) -> Finding | None:
        op, args = outcome.case.op, outcome.case.args
        return next((step for step in fitting if fitting[step](op, args) == outcome.got), None)

    vocabulary = Vocabulary(
        lambda _, tokens: right.decode(tokens) if right.has(tokens) else None,
        right.added_pattern(),
        right.unknown(),
        right.normalize,
        mistake_in,
    )
    # Shrinking may take about as long as the suite itself did.
    budget = MIN_BUDGET + sum(outcome.case.size for outcome in failures + passes) // 5
    prober = Prober(ask, right.answer, budget)
    groups = []
    for wrong, passing in _by_operation(failures, passes):
        # Another version of tokenizers may have made the suite, and disagree on a rare character.
        left = (outcome for outcome in wrong if outcome not in explained)
        agreed = [o for o in left if o.case.accepts(right.answer(o.case.op, o.case.args) or {})]
        found = Sorter(vocabulary, prober, passing).groups(agreed)
        for group in found:
            group.outcomes += [o for o in wrong if explained.get(o) == group.findings[0]]
        groups += _with_the_rest(found, wrong) or observed_groups(wrong, passing, {})
    return groups


def recorded_groups(failures: list[Outcome], passes: list[Outcome], suite: Suite) -> list[Group]:
    """For answers that nothing here can give again, so that no request can be varied."""
    groups = [Group(some, [_step(names)]) for names, some in skipped_steps(suite, failures, passes)]
    for wrong, right in _by_operation(ungrouped(failures, groups), passes):
        groups += observed_groups(wrong, right, {})
    return groups


def refusal_groups(failures: list[Outcome]) -> list[Group]:
    def lapse(outcome: Outcome) -> Finding:
        name = "refusal/missing" if "result" in (outcome.got or {}) else "refusal/other-code"
        return finding(name, code=outcome.case.expected["error"])

    return [Group(outcomes, [lapse(outcomes[0])]) for outcomes in split(failures, lapse)]


def ungrouped(failures: list[Outcome], groups: list[Group]) -> list[Outcome]:
    grouped = {outcome for group in groups for outcome in group.members}
    return [outcome for outcome in failures if outcome not in grouped]


def add_advice(group: Group) -> None:
    """A wrong shift is the worst that can happen to training, so its advice comes first."""
    advised = [each for each in group.findings if each.advice("effect")]
    if worst := min(advised, key=lambda each: each.topic != "shift", default=None):
        group.effect, group.fix = group.effect or worst.advice("effect"), worst.advice("fix")
    first, usual = group.outcomes[0], phrases("usual-effect")
    if not group.effect and group.is_wrong_answer and first.is_answered:
        group.effect = usual.get(first.case.op) or usual.get(first.case.stage, "")


def urgency(group: Group) -> tuple[object, ...]:
    """A wrong result does its harm in silence, so it comes before an error or a breakdown."""
    first = group.outcomes[0]
    is_silent = "result" in (group.shown.got or {}) and first.case.op != "decode"
    return (
        not group.is_wrong_answer,
        group.rarity > Kind.ADDED_TOKEN,
        not is_silent,
        list(STAGES).index(first.case.stage),
        group.rarity,
        -len(group.members),
    )


def _by_operation(
    failures: list[Outcome], passes: list[Outcome]
) -> Iterable[tuple[list[Outcome], list[Outcome]]]:
    """Each operation's wrong results, and then its errors, with its passes. All are valid input."""
    valid = [outcome for outcome in failures if outcome.case.is_valid]
    for wrong in split(valid, lambda outcome: (outcome.case.op, *(outcome.got or ()))):
        yield wrong, [o for o in passes if o.case.op == wrong[0].case.op and o.case.is_valid]


def _with_the_rest(groups: list[Group], failures: list[Outcome]) -> list[Group]:
    if groups:
        max(groups, key=lambda group: len(group.outcomes)).not_replayed = ungrouped(
            failures, groups
        )
    return groups


def _merged(groups: Iterable[Group]) -> list[Group]:
    """Groups that have come to say or show the same are one."""
    kept: list[Group] = []
    for group in groups:
        shown = group.shown.case.expected, group.shown.got
        for twin in kept:
            if (
                twin.findings == group.findings
                or (twin.shown.case.expected, twin.shown.got) == shown
            ):
                twin.outcomes += group.outcomes
                twin.not_replayed += group.not_replayed
                break
        else:
            kept.append(group)
    return kept


def _step(names: list[str]) -> Finding:
    return finding("fails/step", mistake=", or to ".join(names))


def _reference_text(case: Case, tokens: list[int]) -> str | None:
    try:
        return Tokenizer(case.args["encoding"]).decode(tokens)
    except TokenWindowError:
        return None
