"""The counts and sentences that every kind of report shares."""

from collections import Counter

from ...fixtures.outcome import Outcome, Status
from ...protocol.operations import STAGES
from ...protocol.profiles import FULL, PROFILES
from ...terminal import counted
from ..laws import wording
from ..run import CONFORMS, PARTIAL, RIGHT, WRONG, Run

# The result that holds a headline's count, in the order to try.
COUNTED = {"tokens": ["tokens"], "windows": ["inputs", "count"], "batches": ["batches"]}
MAX_REASONS = 6
MAX_NAMED = 6  # undeclared operations


def suite(run: Run) -> str:
    version, digest = run.plan.suite.version, run.plan.suite.digest[:12]
    return f"version {version}, digest {digest}" if version else f"digest {digest}"


def verdict(run: Run) -> str:
    """The verdict in words, with the profiles that the port meets."""
    met = [FULL] if FULL in run.profiles else run.profiles
    if not met or run.failed or (run.verdict == CONFORMS and not run.plan.profiles):
        return run.verdict
    profiles = f"the {_listed(met)} {'profile' if len(met) == 1 else 'profiles'}"
    if run.verdict == CONFORMS:
        return f"conforms to {profiles}"
    if run.verdict == RIGHT:
        return f"{RIGHT} in {profiles}" if run.plan.profiles else RIGHT
    has_more_to_say = run.plan.profiles or run.having(Status.KNOWN) or run.level == "values"
    return f"{PARTIAL}, and meets {profiles}" if has_more_to_say else f"meets {profiles}"


def _listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def totals(run: Run, stage: str | None = None) -> str:
    """What the port does not declare is named among the limits, and is not counted here."""
    counts = Counter(
        o.status for o in run.outcomes if not o.undeclared and stage in (None, o.case.stage)
    )
    return ", ".join(
        counted(count, status.value) if status is Status.KNOWN else f"{count:,} {status.value}"
        for status in Status
        if (count := counts[status])
    )


def stage_rows(runs: list[Run]) -> dict[str, list[str]]:
    """A row of totals for each stage that some port offers."""
    offered = {o.case.stage for r in runs for o in r.outcomes if o.status is not Status.UNSUPPORTED}
    return {s: [s, *(totals(run, s) for run in runs)] for s in STAGES if s in offered}


def on_valid_input(run: Run) -> str:
    wrong, asked = run.score(valid=True)
    if not asked:
        return "not checked on valid input"
    if wrong:
        return f"{WRONG}: {wrong:,} of {counted(asked, 'case')}{_known(run, valid=True)}"
    return f"{RIGHT}: {counted(asked, 'case')}"


def on_refusals(run: Run) -> str:
    wrong, asked = run.score(valid=False)
    if not asked:
        return "not checked (--level full does that)" if run.level == "values" else "not checked"
    if wrong:
        count = f"{wrong:,} of {counted(asked, 'case')}{_known(run, valid=False)}"
        return f"lenient in {count}, which it does not reject as the spec says"
    return f"all {asked:,} cases rejected" if asked > 1 else "1 case rejected"


def _known(run: Run, valid: bool) -> str:
    known = sum(outcome.case.is_valid == valid for outcome in run.having(Status.KNOWN))
    return f" ({known:,} known)" if known else ""


def limits(run: Run) -> list[str]:
    """Everything that was not checked, or was excused."""
    lines = []
    for status in (Status.TOO_SLOW, Status.NOT_RUN, Status.KNOWN, Status.UNSUPPORTED):
        notes = Counter(o.note for o in run.having(status) if not o.undeclared)
        shown = notes.most_common(MAX_REASONS if status is Status.UNSUPPORTED else None)
        lines += [f"{status.value}, {counted(count, 'case')}: {note}" for note, count in shown]
        if len(notes) > len(shown):
            lines.append(f"and {counted(len(notes) - len(shown), 'more reason')}: see --json")
    decoded = [(o.got or {}).get("result", {}) for o in run.failures if o.case.op == "decode"]
    if any("hex" in result and "text" not in result for result in decoded):
        lines.append('a decoder that gives bytes alone must have "decode": "bytes" in its greeting')
    return lines + _undeclared(run) + run.limits + wording.extent(run)


def _undeclared(run: Run) -> list[str]:
    names = {o.undeclared: o.undeclared == o.case.op for o in run.outcomes if o.undeclared}
    ops = [name for name, is_op in names.items() if is_op]
    missing = [name for name in names if name not in ops]
    missing += ops if len(ops) <= MAX_NAMED else [counted(len(ops), "other operation")]
    lines = [f"not declared, and so not checked: {', '.join(missing)}"] if missing else []

    offered = set(run.greeting.ops if run.greeting else ())
    begun = run.plan.profiles or [p for p in PROFILES if p != FULL and offered & set(PROFILES[p])]
    needs = {profile: [op for op in PROFILES[profile] if op in ops] for profile in begun}
    nearest = sorted(filter(needs.get, needs), key=lambda profile: len(needs[profile]))
    if len(ops) > MAX_NAMED:
        shown = nearest if run.plan.profiles else nearest[:1]
        lines += [f"the {p} profile also needs {_listed(needs[p])}" for p in shown]
    return lines


def headlines(run: Run) -> dict[str, dict[str, int]]:
    """Each text's counts, as the port returned them."""
    texts: dict[str, dict[str, int]] = {}
    if run.laws:  # it may have been given a story's IDs, and not the story
        return {name: {"windows": story[0]} for name, story in run.laws.stories.items()}
    for outcome in run.outcomes:
        if (count := _headline_count(outcome)) is not None:
            name = outcome.case.id.removeprefix("texts/").partition("/")[0]
            texts.setdefault(name, {}).setdefault(str(outcome.case.headline), count)
    return texts


def _headline_count(outcome: Outcome) -> int | None:
    for key in COUNTED.get(str(outcome.case.headline), []):
        value = (outcome.got or {}).get("result", {}).get(key)
        if isinstance(value, list) or type(value) is int:
            return len(value) if isinstance(value, list) else value
    return None
