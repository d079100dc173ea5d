"""Grouping one operation's wrong answers by what can be measured on them."""

from collections import Counter

from ..check.outcome import Group, Outcome
from ..check.plan import DEFAULT_CONVENTION, Plan
from ..terminal import counted
from . import as_if, rows
from .changes import OTHER_ITEMS
from .conditions import condition
from .measuring import STOPS, symptoms_of
from .symptom import Symptom

MEASURED_BYTES = 2_000_000
MAX_GROUPS = 2
NEARLY = 0.7
MODELS_LISTED = 4
Symptoms = dict[Outcome, list[Symptom]]


def observed_groups(failures: list[Outcome], passes: list[Outcome], plan: Plan) -> list[Group]:
    if failures[0].case.op == "model":
        return [_model_group(failures)]
    found: Symptoms = {}
    spent = 0
    for outcome in failures:
        if spent < MEASURED_BYTES:
            found[outcome] = symptoms_of(outcome, passes)
            spent += outcome.case.size
    if plan.follows_spec and plan.convention == DEFAULT_CONVENTION:
        for outcome, symptom in as_if.symptoms(list(found), passes).items():
            found[outcome].insert(0, symptom)
    # Only distinct IDs show what happens to rows; the rest would tell of one bug a second time.
    if any(symptom.facet in rows.FACETS for each in found.values() for symptom in each):
        found = {o: each for o, each in found.items() if rows.is_legible(o.case)}
    unmeasured = [outcome for outcome in failures if outcome not in found]

    groups: list[Group] = []
    while len(groups) < MAX_GROUPS and (counts := _counts(found)):
        # Symptoms come most exact first, so this is the most exact of the nearly commonest.
        main = next(
            symptom for symptom in counts if counts[symptom] >= NEARLY * max(counts.values())
        )
        members = {outcome: found.pop(outcome) for outcome in list(found) if main in found[outcome]}
        group, told = _group(members, main)
        group.outcomes += [o for o in list(found) if told & set(found[o]) and found.pop(o)]
        groups.append(group)
    if groups:
        groups[0].not_replayed = [*found, *unmeasured]
    else:
        groups.append(Group(list(found), not_replayed=unmeasured))
    for group in groups:
        group.observations += filter(None, [condition(group.outcomes, passes)])
    return groups


def _counts(found: Symptoms) -> Counter[Symptom]:
    counts = Counter(s for each in found.values() for s in dict.fromkeys(each) if s.proven)
    telling = {s: count for s, count in counts.items() if not s.text.endswith(OTHER_ITEMS)}
    return Counter(telling) if max(telling.values(), default=0) > len(found) / 3 else counts


def _group(members: Symptoms, main: Symptom) -> tuple[Group, set[Symptom]]:
    """The main symptom, and the commonest of each other facet, since bugs come together."""
    by_facet = {main.facet: main}
    for symptom, count in _counts(members).most_common():
        if count >= max(2, len(members) / 5) or count == len(members):
            by_facet.setdefault(symptom.facet, symptom)
    told = list(by_facet.values())
    # The case that shows the most comes first, because the very smallest often shows little.
    outcomes = sorted(members, key=lambda o: -len({s for s in members[o] if s.proven} & set(told)))
    worst = min(told, key=lambda s: (not s.effect.startswith(rows.FATAL), not s.effect))
    lines = list(dict.fromkeys(symptom.text for symptom in told))
    return Group(outcomes, observations=lines, effect=worst.effect, fix=worst.fix), set(told)


def _model_group(failures: list[Outcome]) -> Group:
    shown = [outcome for outcome in failures if len(outcome.case.args["model"]) < 60][
        :MODELS_LISTED
    ]
    if "error" in (failures[0].got or {}):
        names = ", ".join(outcome.case.args["model"] for outcome in shown) or "very long ones"
        said = f"it refuses {counted(len(failures), 'valid model name')}, such as {names}"
        return Group(failures, observations=[said], effect=STOPS)
    lines = [
        f"{o.case.args['model']} gets {str((o.got or {})['result'].get('encoding'))[:40]}, "
        f"not {o.case.expected['result']['encoding']}"
        for o in shown
    ]
    return Group(failures, observations=lines)
