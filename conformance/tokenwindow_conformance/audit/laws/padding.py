"""`padding-scored`: padding adds nothing to the loss."""

from collections.abc import Iterator

from ...terminal import counted
from ..evidence import Evidence
from ..findings import Finding
from ..rows import Rows


def observe(rows: Rows, evidence: Evidence) -> None:
    if rows.is_text.all() and evidence.padding.token is None:
        return
    # A prediction of padding, or one made from padding. The last pad on the left predicts text.
    marked = rows.scored & ~rows.is_text & ~rows.goes_on
    # A pad ID that is also the end ID may rightly be a window's last input.
    marked[:, -1] &= rows.targets[:, -1] == rows.inputs[:, -1]
    for row, _, last in rows.bounds:
        if rows.scored[row, last] and not rows.has_own_last_target(row, last):
            is_padded = last + 1 < rows.inputs.shape[1] and not rows.is_text[row, last + 1]
            marked[row, last] = is_padded or rows.targets[row, last] == evidence.known.pad
    evidence.seen["padding scored"].add_marked(rows.block, marked & rows.readable[:, None], 1)


def findings(evidence: Evidence) -> Iterator[Finding]:
    if scored := evidence.seen["padding scored"]:
        share = scored.count / evidence.totals["scored"]
        fix = "set the labels of padding to -100, by position: an attention mask does not do it"
        if not evidence.totals["form loss"] and evidence.totals["form targets"]:
            fix += ". If the loss ignores the pad ID, audit the command, where that can be seen"
        yield Finding(
            "padding-scored",
            "fault",
            scored.count,
            f"padding makes up {counted(scored.count, 'scored target')}, {share:.0%} of all",
            tuple(scored.places),
            cause="the labels are padded with the pad ID, or copied from padded inputs",
            effect="the loss looks lower than it is, and the model learns to give padding",
            fix=fix,
        )
