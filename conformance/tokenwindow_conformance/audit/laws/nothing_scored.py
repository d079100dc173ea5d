"""`nothing-scored`: every row adds something to the loss, unless it only evens out the ranks."""

from collections.abc import Iterator

import numpy as np

from ...terminal import counted
from ..evidence import Evidence
from ..findings import Finding
from ..rows import Rows


def observe(rows: Rows, evidence: Evidence) -> None:
    block, is_sharded = rows.block, evidence.recording.ranks > 1
    last_step = evidence.last_steps[block.first.split, block.first.rank, block.first.epoch]
    for row in np.flatnonzero(~rows.scored.any(axis=1)).tolist():
        ids = rows.inputs[row]
        is_blank = not rows.is_text[row].any() or (ids == ids[0]).all()
        # A filler is padding alone, or a masked copy of some row that ends a rank's epoch.
        signs = [is_sharded, is_blank, block.steps[row] == last_step]
        evidence.seen["filler" if sum(signs) >= 2 else "nothing scored"].add(block.place(row))
        evidence.totals["full rows that score nothing"] += bool(rows.is_text[row].all())


def findings(evidence: Evidence) -> Iterator[Finding]:
    empty, fillers, totals = (
        evidence.seen["nothing scored"],
        evidence.seen["filler"],
        evidence.totals,
    )
    count, places = empty.count + fillers.count, (*empty.places, *fillers.places)
    if not empty and count < totals["rows"]:
        if fillers:
            summary = f"batches are filled up with {counted(count, 'row')} without a target"
            yield Finding("nothing-scored", "note", count, summary, places)
        return
    cause = "the whole row is masked, as when the marker of an answer is not found in it"
    fix = "look for the marker's tokens as they stand in the row, not as they are encoded alone"
    if totals["rows"] > count == totals["full rows that score nothing"]:
        cause = "the row was cut at the length limit before its answer began"
        fix = "raise the limit, or leave out the examples whose prompts fill it"
    elif count == totals["full rows that score nothing"]:
        cause += "; or every row was cut before its answer began"
        fix += "; or raise the length limit"
    yield Finding(
        "nothing-scored",
        "fault",
        count,
        f"no target is scored in {count:,} of {counted(totals['rows'], 'row')}",
        places,
        cause,
        "they teach nothing, and a batch of only such rows has a loss of NaN or 0",
        fix,
    )
