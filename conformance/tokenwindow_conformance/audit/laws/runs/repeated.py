"""`repeated`: workers or ranks give the same rows.

A source that repeats and sampling with replacement give rows twice too, but wherever chance puts
them. A fault puts them at a fixed distance, or always in another rank or worker.
"""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from ....terminal import counted
from ...findings import Finding
from .repeats import Repeats, find_repeats, is_in_one_worker
from .run import Run

FEWEST_ROWS = 4  # fewer different rows than this may fall in step by chance
DEVIATIONS = 3.1  # chance goes this far once in a thousand times
EFFECT = "the model trains on the same rows several times over, and on less data than you count"
EXPLANATIONS = {
    "ranks": (
        "the data is not split by rank, or each rank shuffles it differently before the split",
        "give each rank its own share, as DistributedSampler does, with one seed for all ranks; "
        "if rows are drawn at random, add the rank to the seed",
    ),
    "workers": (
        "every worker runs the dataset's __iter__ from the start, or draws with the same seed",
        "split the rows by torch.utils.data.get_worker_info() in __iter__, or use one worker",
    ),
    "buffer": (
        "the dataset fills one tensor again for every item, so a batch holds only the last",
        "return a new tensor for each item, or a clone",
    ),
}


def repeated(run: Run) -> Iterator[Finding]:
    note = None
    for epoch in run.epochs:
        repeats = find_repeats(run, epoch)
        if not repeats:
            continue
        if faults := list(faults_among(run, repeats)):
            yield from faults
            return
        if not note and (epoch.is_whole or len(repeats) >= len(epoch.keys) / 10):
            note = _note(repeats)
    if note:
        yield note


def faults_among(run: Run, repeats: Repeats) -> Iterator[Finding]:
    epoch = repeats.epoch
    if _fills_batches(run, repeats):
        yield _fault("buffer", repeats, "are copies of another row of their batch")
        return
    across = repeats.only(repeats.apart(epoch.rank) != 0)
    # Each rank by itself, since another rank's copy may stand between two of its own.
    within = find_repeats(run, epoch, by_rank=True) if run.ranks > 1 else repeats
    if _is_in_step(run, across) or _ranks_overlap(run, repeats, within):
        yield _fault("ranks", across, "were also given by another rank")
    is_next_batch = (within.apart(epoch.step) == 1) & (within.apart(epoch.row) == 0)
    if _is_in_step(run, within.only(is_next_batch)) or _workers_overlap(run, within):
        who = "another worker" if run.workers > 1 else "an earlier batch, as by another worker"
        yield _fault("workers", within, f"were also given by {who}")


def _fills_batches(run: Run, repeats: Repeats) -> bool:
    """Whether most batches are one row over and over."""
    epoch = repeats.epoch
    inside = repeats.only((repeats.apart(epoch.step) == 0) & (repeats.apart(epoch.rank) == 0))
    room = np.count_nonzero(epoch.row)
    is_clear = epoch.batch_size >= (2 if run.facts.datasets else FEWEST_ROWS)
    has_other_rows = max(repeats.distinct, len(run.dataset[0])) > 1
    return is_clear and has_other_rows and len(inside) >= max(FEWEST_ROWS - 1, 0.9 * room)


def _is_in_step(run: Run, repeats: Repeats) -> bool:
    """Whether many rows come again at one distance, too soon for a second pass over the data."""
    if not repeats:
        return False
    epoch = repeats.epoch
    steps = repeats.apart(epoch.step).astype(np.int64)
    distances = steps * 2 * epoch.batch_size + repeats.apart(epoch.row)
    values, counts = np.unique(distances, return_counts=True)
    usual = distances == values[counts.argmax()]
    rows_between = int(steps[usual][0]) * epoch.batch_size * run.ranks
    by_chance = max(1, run.ranks - 1) / 2 / repeats.distinct
    return (
        counts.max() / len(epoch.keys) >= max(1 / 5, 4 * by_chance)
        and repeats.only(usual).distinct_repeated() >= max(FEWEST_ROWS, repeats.distinct / 4)
        and repeats.distinct >= 2 * rows_between
    )


def _ranks_overlap(run: Run, repeats: Repeats, within: Repeats) -> bool:
    epoch = repeats.epoch
    # Shards are evened out with rows that were given before, but only in the last batch.
    is_padding = epoch.step[repeats.again].min() >= min(epoch.batches.values()) - 1
    return not is_padding and _avoid_their_own(repeats, len(within), run.ranks)


def _workers_overlap(run: Run, repeats: Repeats) -> bool:
    at_home = int(is_in_one_worker(run, repeats).sum())
    # Too few rows to tell by chance are still plain, if each comes twice and the dataset has one.
    is_doubled = bool(run.facts.datasets) and len(repeats) >= repeats.distinct >= FEWEST_ROWS
    return (is_doubled and not at_home) or _avoid_their_own(repeats, at_home, run.workers)


def _avoid_their_own(repeats: Repeats, at_home: int, homes: int) -> bool:
    """Whether a whole epoch's repeats fall in the same rank or worker less than chance allows."""
    epoch = repeats.epoch
    if homes == 1 or not epoch.is_whole or len(repeats) < len(epoch.keys) / 50:
        return False
    expected = len(repeats) / homes
    deviation = sqrt(expected * (1 - 1 / homes))
    return at_home <= min(expected / 2, expected - DEVIATIONS * deviation)


def _fault(culprit: str, repeats: Repeats, how: str) -> Finding:
    epoch = repeats.epoch
    cause, fix = EXPLANATIONS[culprit]
    summary = f"{len(repeats):,} of {counted(len(epoch.keys), 'row')} in epoch {epoch.number} {how}"
    places = epoch.places([repeats.before[0], repeats.again[0]])
    return Finding("repeated", "fault", len(repeats), summary, places, cause, EFFECT, fix)


def _note(repeats: Repeats) -> Finding:
    epoch = repeats.epoch
    summary = f"{len(repeats):,} of {counted(len(epoch.keys), 'row')} had been given before"
    cause = "sampling with replacement, shard padding, a second pass, or a source that repeats"
    places = epoch.places([repeats.before[0], repeats.again[0]])
    return Finding("repeated", "note", len(repeats), summary, places, cause)
