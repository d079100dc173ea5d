"""`doubled-start`: a row or document opens with its start token once at most."""

from collections.abc import Iterator

from ...terminal import counted
from ..blocks import next_of, previous_of
from ..evidence import Evidence
from ..findings import Finding
from ..rows import Rows


def observe(rows: Rows, evidence: Evidence) -> None:
    known = evidence.known
    if known.start is None:
        return
    is_start = (rows.inputs == known.start) & rows.is_text
    doubled = is_start & next_of(is_start & ~rows.restarts, False)
    if known.start in known.ends:  # inside a row, two of them are an end and a start
        doubled &= rows.restarts | ~previous_of(rows.is_text, False)
    evidence.seen["doubled start"].add_marked(rows.block, doubled)


def findings(evidence: Evidence) -> Iterator[Finding]:
    doubled, known = evidence.seen["doubled start"], evidence.known
    # A window may open by chance between one document's end and the next one's start.
    by_chance = known.start in known.ends and doubled.count <= evidence.totals["sequences"] / 2
    if doubled and not by_chance:
        yield Finding(
            "doubled-start",
            "fault",
            doubled.count,
            f"{known.legend.piece(known.start)} stands twice at {counted(doubled.count, 'start')}",
            tuple(doubled.places),
            cause="the text has its start token from a template, and the tokenizer adds another",
            effect="the model is trained on a start that it will not see when it is used",
            fix="encode with add_special_tokens=False, or leave the token out of the text",
        )
