"""Grouping one operation's wrong answers by what can be measured on them."""

from collections import Counter

from ..fixtures.outcome import Outcome
from . import rows
from .conditions import condition
from .finding import Finding
from .group import Group
from .measuring import findings_of

MEASURED_BYTES = 500_000
MAX_GROUPS = 2
NEARLY = 0.7
Measured = dict[Outcome, list[Finding]]


def observed_groups(
    failures: list[Outcome], passes: list[Outcome], as_if: dict[Outcome, Finding]
) -> list[Group]:
    found: Measured = {}
    spent = 0
    for outcome in failures:
        if spent < MEASURED_BYTES:
            found[outcome] = [as_if[outcome]] if outcome in as_if else []
            found[outcome] += findings_of(outcome, passes)
            spent += outcome.case.size
    # Only distinct IDs show what happens to rows; the rest would tell of one bug a second time.
    of_rows = {o: said for o, said in found.items() if rows.TOPICS & {f.topic for f in said}}
    found = of_rows or found

    groups: list[Group] = []
    while len(groups) < MAX_GROUPS and (counts := _counts(found)):
        # Findings come most exact first, so this is the most exact of the nearly commonest.
        enough = NEARLY * max(counts.values())
        main = next(each for each in counts if counts[each] >= enough)
        group = _group({o: found.pop(o) for o in list(found) if main in found[o]}, main)
        told = set(group.findings)
        group.outcomes += [o for o in list(found) if told & set(found[o]) and found.pop(o)]
        groups.append(group)
    grouped = {outcome for group in groups for outcome in group.outcomes}
    groups = groups or [Group(list(found))]
    groups[0].not_replayed = [o for o in failures if o not in (grouped or found)]
    for group in groups:
        group.findings += condition(group.outcomes, passes)
    return groups


def _counts(found: Measured) -> Counter[Finding]:
    return Counter(each for said in found.values() for each in dict.fromkeys(said))


def _group(members: Measured, main: Finding) -> Group:
    """The main finding, and the commonest on each other subject, since bugs come together."""
    by_subject = {main.subject: main}
    for each, count in _counts(members).most_common():
        if count >= max(2, len(members) / 5) or count == len(members):
            by_subject.setdefault(each.subject, each)
    told = list(by_subject.values())
    # The case that shows the most comes first, because the very smallest often shows little.
    return Group(sorted(members, key=lambda o: -len(set(members[o]) & set(told))), told)
