"""The laws of a whole run: its ranks, workers, epochs and checkpoints. None needs a right order."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from ....recordings.recording import Recording
from ...findings import Finding
from .epochs import epoch, uneven_ranks
from .lost import comparable_epochs, lost
from .repeated import repeated
from .resume import resume
from .run import MOST_ROWS, Run, read_run

LAWS = (repeated, lost, uneven_ranks, epoch, resume)
# Both entry points need the run, and a recording is read only once.
_runs: WeakKeyDictionary[object, Run] = WeakKeyDictionary()


def findings(recording: Recording) -> Iterator[Finding]:
    run = _run_of(recording)
    for law in LAWS:
        yield from law(run)


def not_checked(recording: Recording) -> list[str]:
    run, gaps = _run_of(recording), []
    is_driven = run.facts.settings is not None
    if recording.ranks == 1:
        gaps.append(
            "other ranks (needs rank and world_size, or --ranks)" if is_driven else "other ranks"
        )
    elif not any(each.is_whole for each in run.epochs):
        gaps.append("whether the ranks end together")
    if sum(each.is_whole for each in run.epochs) < 2:
        gaps.append("later epochs")
    if any(len(each.keys) < each.rows for each in run.epochs):
        gaps.append(f"repeats past the first {MOST_ROWS:,} rows")
    if not is_driven:
        gaps.append("resuming")
    elif not comparable_epochs(run):
        gaps.append(f"whether an epoch reaches all of its dataset ({_why_not_compared(run)})")
    return gaps


def _why_not_compared(run: Run) -> str:
    if not any(each.is_whole for each in run.epochs):
        return "no epoch ended"
    if run.facts.datasets:
        return "its rows are not the dataset's items as they come alone"
    return "no whole dataset could be read"


def _run_of(recording: Recording) -> Run:
    run = _runs.get(recording.batches) or read_run(recording)
    _runs[recording.batches] = run
    return run
