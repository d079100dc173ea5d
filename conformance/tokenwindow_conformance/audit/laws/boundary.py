"""`boundary`: no target crosses to where the positions restart. The source's half is in source/."""

from collections.abc import Iterator

from ...terminal import counted
from ..evidence import Evidence
from ..findings import Finding
from ..rows import Rows


def observe(rows: Rows, evidence: Evidence) -> None:
    if not rows.restarts.any():
        return
    for row, first, _ in rows.bounds:
        if rows.restarts[row, first] and rows.readable[row]:
            evidence.totals["restarts"] += 1
            if rows.scored[row, first - 1] and not rows.has_own_last_target(row, first - 1):
                evidence.seen["crossing"].add(rows.block.place(row, first))


def findings(evidence: Evidence) -> Iterator[Finding]:
    if crossing := evidence.seen["crossing"]:
        yield Finding(
            "boundary",
            "fault",
            crossing.count,
            f"at {crossing.count:,} of {counted(evidence.totals['restarts'], 'restart')} of the "
            "positions, one sequence is trained to predict the next one's first token",
            tuple(crossing.places),
            cause="sequences were packed with their labels, and each first label was not masked",
            effect="the model is trained on a target that has nothing to do with its context",
            fix="set the label to -100 wherever position_ids is 0",
        )
