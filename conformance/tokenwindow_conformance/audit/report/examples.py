"""The rows that a report shows, fetched from the recording once the findings are known."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ...legend import Legend, visible
from ...recordings.recording import TRAINING
from ..blocks import previous_of
from ..evidence import Evidence
from ..findings import Finding, Place
from ..rows import Rows, Sequence
from ..source.origins import Origin, find_origins
from ..source.stream import Source

NAMED = 5  # the examples of each finding that are traced to the source
BROWSED_TOKENS = 400_000


@dataclass(frozen=True)
class ShownRow:
    """A row's inputs, and then its last target if that is scored."""

    tokens: list[int]
    targets: list[int]
    scored: list[bool]  # whether the token is a scored target
    is_padding: list[bool]
    restarts: list[bool]

    def text(self, legend: Legend, start: int, stop: int) -> str:
        """A stretch, with what is scored in square brackets, and `‖` where positions restart."""
        start, stop = max(0, start), min(stop, len(self.tokens))
        pieces = ["…"] if start else []
        sequence = np.cumsum(self.restarts).tolist()
        for (is_scored, _), run in groupby(
            range(start, stop), lambda at: (self.scored[at], sequence[at])
        ):
            columns = list(run)
            text = "".join(self._pieces(legend, columns))
            text = text if legend else text.rstrip()
            pieces += ["‖"] if self.restarts[columns[0]] else []
            pieces.append(f"[{text}]" if is_scored else text)
        return ("" if legend else " ").join([*pieces, *(["…"] if stop < len(self.tokens) else [])])

    def _pieces(self, legend: Legend, columns: list[int]) -> Iterator[str]:
        for pad, run in groupby(
            columns, lambda at: self.tokens[at] if self.is_padding[at] else None
        ):
            ids = [self.tokens[at] for at in run]
            if pad is not None and len(ids) > 1:
                yield f"{legend.piece(pad) if legend else pad}×{len(ids)} "[
                    : -1 if legend else None
                ]
            elif legend:
                yield visible(legend.decode(ids), spaces=False)
            else:
                yield "".join(f"{token} " for token in ids)


def row_of(place: Place) -> Place:
    return replace(place, column=None)


def shown_rows(
    findings: list[Finding], evidence: Evidence, source: Source | None, browsed: int
) -> tuple[dict[Place, ShownRow], dict[Place, Origin]]:
    """The first training rows come first. Then come those that the findings name."""
    wanted = {row_of(place) for finding in findings for place in finding.places}
    named = [place for finding in findings for place in finding.places[:NAMED]]
    first: dict[Place, ShownRow] = {}
    others: dict[Place, ShownRow] = {}
    sequences: dict[Place, Sequence] = {}
    split, room = TRAINING if TRAINING in evidence.splits else min(evidence.splits), BROWSED_TOKENS
    for rows in evidence.rows("fetching the examples"):
        block = rows.block
        for row in range(len(rows.inputs)):
            place = block.place(row)
            is_first = len(first) < max(1, browsed) and room > 0 and place.split == split
            if is_first or place in wanted:
                (first if is_first else others)[place] = _shown(rows, row)
                wanted.discard(place)
                room -= rows.inputs.shape[1]
                mine = [p for p in named if row_of(p) == place]
                sequences |= _sequences_at(
                    rows, mine + ([place] if is_first and len(first) == 1 else [])
                )
        if not wanted and (len(first) >= max(1, browsed) or (first and room <= 0)):
            break
    return first | others, find_origins(source, sequences) if source else {}


def _sequences_at(rows: Rows, places: list[Place]) -> dict[Place, Sequence]:
    found = {}
    for place in places:
        for sequence in rows.sequences:
            is_reached = place not in found or (sequence.place.column or 0) <= (place.column or 0)
            if row_of(sequence.place) == row_of(place) and is_reached:
                found[place] = sequence
    return found


def _shown(rows: Rows, row: int) -> ShownRow:
    tokens, targets = rows.inputs[row].tolist(), rows.targets[row].tolist()
    scored = previous_of(rows.scored, False)[row].tolist()
    is_padding, restarts = (~rows.is_text[row]).tolist(), rows.restarts[row].tolist()
    for at, _, last in rows.bounds:
        # Where the inputs are padded in place of a last token, the token is what matters.
        if (
            at == row
            and is_padding[last + 1 : last + 2] == [True]
            and rows.has_own_last_target(row, last)
        ):
            tokens[last + 1], is_padding[last + 1] = targets[last], False
    if targets[-1] >= 0:
        tokens, scored = [*tokens, targets[-1]], [*scored, True]
        is_padding, restarts = [*is_padding, is_padding[-1]], [*restarts, False]
    return ShownRow(tokens, targets, scored, is_padding, restarts)
