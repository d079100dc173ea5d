"""Writing a run's failures as a short list of known ones, which any new wrong answer breaks."""

import json
from glob import escape
from posixpath import commonpath

from ..fixtures.outcome import Outcome
from ..terminal import printable
from .known_failures import FORMAT, Entry, fingerprint
from .run import Run

HEADER = "# Known failures, written by tokenwindow."
MAX_ENTRIES = 12
SLOWDOWN = 3


def baseline(run: Run, earlier: list[Entry]) -> str:
    """An entry for each kind of failure. A reason that the user rewrote is kept."""
    reasons = {answer: entry.reason for entry in earlier for answer in entry.answers or ()}
    varying = {outcome.case.op for outcome in run.outcomes if outcome.varies}
    kinds = [(group.reason, group.members) for group in run.groups]
    if len(kinds) > MAX_ENTRIES:
        rest = [outcome for _, outcomes in kinds[MAX_ENTRIES - 1 :] for outcome in outcomes]
        kinds[MAX_ENTRIES - 1 :] = [("other failures", rest)]

    entries = [entry for entry in earlier if entry.answers is None]  # the user's own, and skips
    for reason, outcomes in kinds:
        if answered := [outcome for outcome in outcomes if not outcome.hung]:
            answers = [fingerprint(o, exact=o.case.op not in varying) for o in answered]
            kept = next(filter(None, map(reasons.get, answers)), reason)
            entries.append(Entry((_pattern(answered),), kept, frozenset(answers)))
    # A case that nearly ran out of time would do so on a busier day.
    slow = [o for o in run.outcomes if o.hung or o.seconds > run.plan.timeout / SLOWDOWN]
    if slow:
        patterns = tuple(escape(outcome.case.id) for outcome in slow)
        entries.append(Entry(patterns, "it takes too long", skip=True))

    lines = [f"{HEADER} You may rewrite each reason.", f"format = {FORMAT}", "known = ["]
    return "\n".join([*lines, *map(_line, entries), "]", ""])


def _pattern(outcomes: list[Outcome]) -> str:
    ids = [outcome.case.id for outcome in outcomes]
    if len(ids) == 1:
        return escape(ids[0])
    folder = commonpath(ids)
    return escape(f"{folder}/" if folder and folder not in ids else folder) + "*"


def _line(entry: Entry) -> str:
    fields = {
        "cases": entry.patterns if len(entry.patterns) > 1 else entry.patterns[0],
        "reason": printable(entry.reason),
        "some": entry.some,
        "skip": entry.skip,
        "answers": " ".join(sorted(entry.answers or ())),
    }
    # JSON's strings, lists and booleans are TOML's too, once nothing in them is a control.
    pairs = [f"{key} = {json.dumps(v, ensure_ascii=False)}" for key, v in fields.items() if v]
    return f"  {{ {', '.join(pairs)} }},"
