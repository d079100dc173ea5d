"""Naming the step of a tokenizer.json that a port seems to skip.

A tokenizer suite records, for each step, the answers that would change without it, as digests.
"""

from hashlib import sha256

from ..fixtures.outcome import Outcome
from ..fixtures.read import Suite
from ..protocol.messages import Json, to_json

STEPS = "skipped-steps.json"


def answer_digest(op: str, answer: Json) -> str:
    value = answer.get("result", {}).get("tokens" if op == "encode" else "text")
    return sha256(to_json(value).encode()).hexdigest()[:12]


def skipped_steps(
    suite: Suite, failures: list[Outcome], passes: list[Outcome]
) -> list[tuple[list[str], list[Outcome]]]:
    """Slips that fit equally well, with the failures that they explain. None is explained twice."""
    if STEPS not in suite.digests:
        return []
    passed = {outcome.case.id for outcome in passes}
    wrong = {o: answer_digest(o.case.op, o.got) for o in failures if o.got and "result" in o.got}
    fitting: dict[str, list[Outcome]] = {}
    for slip, answers in suite.read_json(STEPS).items():
        explained = [o for o in wrong if answers.get(o.case.id) == wrong[o]]
        # One right answer that needs the step clears it. A few matches among many may be chance,
        # and so may a few cases that were chosen by ID.
        if explained and passed.isdisjoint(answers) and 2 * len(explained) >= len(answers):
            fitting[slip] = explained

    found = []
    while fitting:
        best = max(fitting.values(), key=len)
        slips = [slip for slip, explained in fitting.items() if explained == best]
        found.append((slips, best))
        taken = set(best)
        left = {slip: [o for o in hits if o not in taken] for slip, hits in fitting.items()}
        fitting = {slip: explained for slip, explained in left.items() if explained}
    return found
