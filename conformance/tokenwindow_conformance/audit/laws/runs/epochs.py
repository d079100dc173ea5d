"""`uneven-ranks` and `epoch`: how many batches each rank and each epoch has."""

from collections.abc import Iterator

import numpy as np

from ....terminal import counted
from ...findings import Finding
from .run import Epoch, Run

STOPPED_EARLY = "; or the lines were written from a run that was stopped before its end"


def uneven_ranks(run: Run) -> Iterator[Finding]:
    """A bare dataset has no batch size yet, so one row more may or may not make a batch more."""
    noun = "row" if run.settings.gives_items else "batch"
    for each in run.epochs:
        counts = each.rows_by_rank if run.settings.gives_items else each.batches
        if not each.ended or not counts:
            continue
        shortest = min(sorted(each.ended), key=counts.__getitem__)
        [(longest, most)] = counts.most_common(1)
        if (fewest := counts[shortest]) < most:
            at_least = "" if longest in each.ended else "at least "
            unmatched = (each.rank == longest) & (each.step == each.batches[shortest])
            yield Finding(
                "uneven-ranks",
                "note" if run.settings.gives_items and most == fewest + 1 else "fault",
                most - fewest,
                f"in epoch {each.number}, rank {shortest} has {counted(fewest, noun)} "
                f"and rank {longest} has {at_least}{most:,}",
                each.places(np.flatnonzero(unmatched)[:1]),
                cause="the rows or shards do not divide evenly among the ranks"
                + _unless_stopped(run, each),
                effect="a rank with more batches waits for the others for ever, and training hangs",
                fix="pad or cut every rank's share to one length, as DistributedSampler does",
            )
            return


def epoch(run: Run) -> Iterator[Finding]:
    if len(run.epochs) < 2:
        return
    first, second = run.epochs[:2]
    if short := next(filter(run.is_short, run.epochs), None):
        yield Finding(
            "epoch",
            "fault",
            first.rows - short.rows,
            f"epoch {short.number} has {counted(short.rows, 'row')}, "
            f"and epoch {first.number} had {first.rows:,}",
            cause="a cursor or an iterator is kept from one epoch to the next, and never reset"
            + _unless_stopped(run, short),
            effect="later epochs train on part of the data, or on none",
            fix="start from the beginning in __iter__, and make any iterator there",
        )
    elif (
        first.is_whole and first.rows > run.tail(first) and np.array_equal(first.keys, second.keys)
    ):
        yield Finding(
            "epoch",
            "note",
            first.rows,
            f"epoch {second.number} gives its rows in the same order as epoch {first.number}",
            cause="shuffling is off, or its seed does not change with the epoch",
            fix="if you meant to shuffle, call set_epoch, and add the epoch to the seed",
        )


def _unless_stopped(run: Run, each: Epoch) -> str:
    return STOPPED_EARLY if run.last_epoch_assumed_whole and each is run.epochs[-1] else ""
