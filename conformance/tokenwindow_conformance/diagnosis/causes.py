"""Naming the catalogued fault that gives the same wrong answers as a port."""

from dataclasses import dataclass, field, replace
from functools import cache

from ..faults import Fault, catalogue, together
from ..faults.plant import faulty_reply
from ..fixtures.case import Case
from ..fixtures.outcome import Outcome
from ..protocol.messages import Json, agrees, as_answer
from ..protocol.operations import OPERATIONS
from .budget import cost, replayable, varied
from .group import Group

PROBE_BUDGET = 4_000  # for every fault of the stage
SAMPLE_BUDGET = 60_000  # for each fault that fits a probe
PROOF_BUDGET = 400_000  # for the one that is to be named
MAX_LONE_PROBE = 100_000
MAX_CAUSES = 10
MATCHES_PER_MISMATCH = 9

Faults = tuple[Fault, ...]  # planted together


@dataclass(eq=False)
class Evidence:
    """The port's answers to the cases whose answer the last of these faults changes."""

    faults: Faults
    same: list[Outcome] = field(default_factory=list)
    other: list[Outcome] = field(default_factory=list)  # wrong too, but in another way
    is_contradicted: bool = False  # the port gets one of them right


def catalogued_groups(failures: list[Outcome], passes: list[Outcome]) -> list[Group]:
    left = failures
    groups: list[Group] = []
    for kind in [(op, valid) for valid in (True, False) for op in OPERATIONS]:
        found: Faults = ()
        while len(groups) < MAX_CAUSES and (unexplained := replayable(_of_kind(left, kind))):
            wrong, right = (replayable(_of_kind(side, kind)) for side in (failures, passes))
            if not (fitting := _best_fits(found, unexplained, wrong, right)):
                break
            found = fitting[0].faults
            groups.append(_group(fitting, left, kind))
            grouped = set(groups[-1].members)
            left = [outcome for outcome in left if outcome not in grouped]
    _answer.cache_clear()
    return groups


def _of_kind(outcomes: list[Outcome], kind: tuple[str, bool]) -> list[Outcome]:
    return [outcome for outcome in outcomes if (outcome.case.op, outcome.case.is_valid) == kind]


def _best_fits(
    found: Faults, left: list[Outcome], wrong: list[Outcome], right: list[Outcome]
) -> list[Evidence]:
    """The faults that, beside those found, explain the most, and that nothing contradicts."""
    # Each vocabulary is slow to load, so every fault is tried in one encoding only.
    alike = [outcome for outcome in left if outcome.case.encoding == left[0].case.encoding]
    probes = varied(alike, PROBE_BUDGET) or [o for o in left[:1] if cost(o) <= MAX_LONE_PROBE]
    faults = [f for f in catalogue().values() if f.stage == left[0].case.stage and not f.slow]
    trials = [(*found, f) if together((*found, f)) else (f,) for f in faults if f not in found]
    candidates = [trial for trial in trials if any(_gives(trial, probe) for probe in probes)]

    sample = probes + varied(wrong, SAMPLE_BUDGET) + varied(right, SAMPLE_BUDGET)
    weighed = [_evidence(trial, list(dict.fromkeys(sample))) for trial in candidates]
    possible = [evidence for evidence in weighed if not evidence.is_contradicted]
    scores = {e: len(set(e.same) & set(left)) for e in possible if _is_sound(e, possible, left)}
    for best in sorted(set(scores.values()) - {0}, reverse=True):
        tied = [evidence for evidence, score in scores.items() if score == best]
        proof = varied(right, PROOF_BUDGET)
        if proven := [e for e in tied if not _evidence(e.faults, proof).is_contradicted]:
            return proven
    return []


def _evidence(faults: Faults, outcomes: list[Outcome]) -> Evidence:
    evidence = Evidence(faults)
    for outcome in outcomes:
        if agrees(_answer(faults[:-1], outcome.case), _answer(faults, outcome.case)):
            continue
        if _gives(faults, outcome):
            evidence.same.append(outcome)
        elif _gives((), outcome):
            return replace(evidence, is_contradicted=True)
        else:
            evidence.other.append(outcome)
    return evidence


def _is_sound(evidence: Evidence, possible: list[Evidence], left: list[Outcome]) -> bool:
    """Where the port is wrong in another way, the fault with a second one must give that."""
    pairs = [(*evidence.faults, second.faults[-1]) for second in possible if second is not evidence]
    pairs = list(filter(together, pairs)) if evidence.other else []
    mismatches = [o for o in evidence.other if not any(_gives(pair, o) for pair in pairs)]
    # A refusal is easily matched by chance, or by a small part of a larger mistake.
    rules = {outcome.case.rule for outcome in evidence.same if not outcome.case.is_valid}
    alike = [outcome for outcome in left if outcome.case.rule in rules]
    is_slight = len(alike) > 1 and len(evidence.same) < max(2, len(alike) / 3)
    return len(evidence.same) >= MATCHES_PER_MISMATCH * len(mismatches) and not is_slight


def _group(fitting: list[Evidence], failures: list[Outcome], home: tuple[str, bool]) -> Group:
    """Every failure that the cause explains, in whichever operation it shows."""
    faults, seen = fitting[0].faults, fitting[0].same
    cause, *rivals = (evidence.faults[-1] for evidence in fitting)
    group = Group([], cause=cause, rivals=rivals, effect=cause.effect, fix=cause.fix)
    for kind in dict.fromkeys([home, *((o.case.op, o.case.is_valid) for o in failures)]):
        outcomes = _of_kind(failures, kind)
        usable = replayable(outcomes)
        tried = varied(usable, PROOF_BUDGET) or [o for o in usable[:1] if cost(o) <= PROOF_BUDGET]
        if kind != home and not any(_gives(faults, o) for o in tried[:3] + tried[-3:]):
            continue
        tried = sorted(dict.fromkeys(tried + [o for o in seen if o in outcomes]), key=cost)
        explained = [outcome for outcome in tried if _gives(faults, outcome)]
        group.outcomes += explained
        if len(explained) == len(tried):
            group.not_replayed += [outcome for outcome in outcomes if outcome not in explained]
    # The case to show is one that was written for the rule that the fault breaks.
    group.outcomes.sort(
        key=lambda o: ((o.case.op, o.case.is_valid) != home, o.case.rule != cause.rule)
    )
    return group


def _gives(faults: Faults, outcome: Outcome) -> bool:
    return agrees(_answer(faults, outcome.case), outcome.got or {})


@cache
def _answer(faults: Faults, case: Case) -> Json:
    planted = together(faults) if faults else None
    return as_answer(faulty_reply(planted, case.op, case.args)) if planted else case.expected
