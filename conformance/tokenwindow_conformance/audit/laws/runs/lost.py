"""`lost`: a whole epoch never reaches part of the loader's own dataset."""

from collections.abc import Iterator

import numpy as np

from ....terminal import counted
from ...findings import Finding
from .repeated import faults_among
from .repeats import find_repeats, is_in_one_worker
from .run import Epoch, Numbers, Run

STRETCHES_NAMED = 5


def lost(run: Run) -> Iterator[Finding]:
    found = [finding for epoch in comparable_epochs(run) if (finding := _lost_in(run, epoch))]
    yield from sorted(found, key=lambda finding: finding.severity != "fault")[:1]


def comparable_epochs(run: Run) -> list[Epoch]:
    """Those whose rows are the dataset's. Packing or random cropping makes other rows of them."""
    return [
        epoch
        for epoch in run.epochs
        if run.facts.datasets and epoch.is_whole and not run.is_short(epoch)
        if len(epoch.keys) == epoch.rows and _strangers(run, epoch) <= epoch.rows / 20
    ]


def _strangers(run: Run, epoch: Epoch) -> int:
    return int(np.count_nonzero(run.times_in_dataset(epoch.keys) == 0))


def _lost_in(run: Run, epoch: Epoch) -> Finding | None:
    known, _ = run.dataset
    unseen = known[~np.isin(known, epoch.keys)]
    # A row that is not the dataset's may be one of these, changed on the way.
    count = len(unseen) - _strangers(run, epoch)
    if count <= 0:
        return None
    summary = (
        f"epoch {epoch.number} never gives {count:,} of its dataset's {counted(len(known), 'row')}"
    )
    items = max((np.flatnonzero(np.isin(each, unseen)) for each in run.facts.datasets), key=len)
    stretches = np.split(items, np.flatnonzero(np.diff(items) != 1) + 1)
    more = " and more" if len(stretches) > STRETCHES_NAMED else ""
    details = (f"its items: {', '.join(map(_items, stretches[:STRETCHES_NAMED]))}{more}",)

    tail = run.tail(epoch)
    if count < tail or (count < len(known) / 20 and max(map(len, stretches)) < tail):
        cause = "drop_last, or tails that do not fill a batch on every rank and worker"
        return Finding("lost", "note", count, summary, cause=cause, details=details)
    if run.settings.draws_at_random or _looks_drawn_at_random(run, epoch, count):
        cause = "rows are drawn at random, so each epoch misses some"
        return Finding("lost", "note", count, summary, cause=cause, details=details)
    return Finding(
        "lost",
        "fault",
        count,
        summary,
        cause=_cause(run),
        effect="the model does not train on those rows",
        fix="make the shares cover the whole dataset between them, as rows[rank::world_size] does",
        details=details,
    )


def _looks_drawn_at_random(run: Run, epoch: Epoch, missing: int) -> bool:
    """Drawing with replacement gives some rows once and others again, in the same worker too."""
    repeats = find_repeats(run, epoch)
    at_home = int(is_in_one_worker(run, repeats).sum())
    is_uneven = repeats.distinct_repeated() < repeats.distinct
    by_chance = len(repeats) / (run.ranks * run.workers)
    return (
        is_uneven
        and at_home >= max(1, by_chance / 3)
        and len(repeats) >= epoch.rows**2 / (missing + repeats.distinct) / 10
        and not any(faults_among(run, repeats))
    )


def _cause(run: Run) -> str:
    if run.ranks > 1:
        return "the ranks' shares overlap or leave gaps, as when the data is split by rank twice"
    if run.workers > 1:
        return "the workers' shares overlap or leave gaps, or the sampler stops early"
    return "the sampler or loader skips items or stops early, or is only one rank's share"


def _items(stretch: Numbers) -> str:
    first, last = stretch[0], stretch[-1]
    return str(first) if first == last else f"{first} to {last}"
