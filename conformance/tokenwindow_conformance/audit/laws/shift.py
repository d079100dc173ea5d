"""`shift`: each scored target is the token that follows."""

from collections.abc import Iterator

import numpy as np

from ...terminal import counted
from ..evidence import Evidence
from ..findings import Finding
from ..rows import Rows

# How far ahead of its input a target stands, where that should be 1.
WRONG_STEPS = {
    0: ("the input itself", "the model learns to copy its input, and the loss falls to nothing"),
    2: ("the token after next", "the model learns to skip a token, and generates broken text"),
    3: ("three tokens ahead", "the model learns to skip tokens, and generates broken text"),
    -1: ("the token before", "the model learns to copy what it has seen, and predicts nothing"),
}
# For each form and wrong step: the likely cause, and the fix.
READINGS = {
    ("loss", 0): (
        "neither the data nor the loss shifts the targets",
        "compare the logits at each place with the next token",
    ),
    ("loss", 2): (
        "the labels are shifted twice: once in the data, and again in the model or the loss",
        "give labels that line up with input_ids, and leave the shift to the model",
    ),
    ("labels", 2): (
        "`labels` are shifted already. A Hugging Face model shifts them again, which is the "
        "fault; they are right only for a model that does not",
        "give labels that line up with input_ids; if the model does not shift them, "
        "say so with --no-model-shifts",
    ),
    ("targets", 0): (
        "the targets equal the inputs. That is right only for a model that shifts them itself",
        "move the targets one token on; if the model does that, say so with --model-shifts",
    ),
    ("labels", 0): (
        "`labels` line up with the inputs, and the model is said not to shift them",
        "move the labels one token on",
    ),
    ("targets", 2): (
        "the targets are shifted twice",
        "shift them once: in the data, or in the model",
    ),
}
FEWEST_ROLLED = 4


def observe(rows: Rows, evidence: Evidence) -> None:
    block, seen, totals = rows.block, evidence.seen, evidence.totals
    totals["comparable targets"] += int(np.count_nonzero(rows.scored & rows.goes_on))
    totals[f"form {block.form}"] += 1
    if rows.wrong.any():
        seen["wrong target"].add_marked(block, rows.wrong)
        for step in WRONG_STEPS:
            is_that = rows.targets == np.roll(rows.inputs, -step, axis=1)
            totals[f"target at {step}"] += int(np.count_nonzero(rows.wrong & is_that))
    # A row's last target has no next input to be held to, but it should not always be the first.
    is_scored = rows.scored[:, -1:] & rows.is_text[:, -1:]
    totals["last targets"] += int(np.count_nonzero(is_scored))
    is_first = is_scored & (rows.targets[:, -1:] == rows.inputs[:, :1])
    if rows.inputs.shape[1] > 1:
        seen["rolled"].add_marked(block, is_first, rows.inputs.shape[1] - 1)


def findings(evidence: Evidence) -> Iterator[Finding]:
    wrong, rolled, totals = evidence.seen["wrong target"], evidence.seen["rolled"], evidence.totals
    if wrong:
        share = f"{wrong.count:,} of {counted(totals['comparable targets'], 'scored target')}"
        summary = f"{share} are not the next token"
        effect = "the model is trained to predict tokens that do not follow"
        cause = "inputs and targets were cut, padded or reordered separately"
        fix = "cut both from the same tokens, one place apart"
        step = max(WRONG_STEPS, key=lambda step: totals[f"target at {step}"])
        if totals[f"target at {step}"] > wrong.count / 2:
            what, effect = WRONG_STEPS[step]
            summary += f", but {what}"
            form = max(("loss", "labels", "targets"), key=lambda form: totals[f"form {form}"])
            cause, fix = READINGS.get((form, step), ("the targets start at the wrong place", fix))
        places = tuple(wrong.places)
        yield Finding("shift", "fault", wrong.count, summary, places, cause, effect, fix)
    elif _varies(evidence) and FEWEST_ROLLED <= rolled.count == totals["last targets"]:
        yield Finding(
            "shift",
            "fault",
            rolled.count,
            f"in {counted(rolled.count, 'row')}, the last target is the row's own first token",
            tuple(rolled.places),
            cause="the targets are the inputs rolled by one place",
            effect="one target in each row is wrong",
            fix="read one token more for each row, or do not score its last place",
        )


def _varies(evidence: Evidence) -> bool:
    """Rows that all open with one token may rightly end with it, as where it separates texts."""
    return len({sequence.tokens.item(0) for sequence in evidence.sample}) >= FEWEST_ROLLED
