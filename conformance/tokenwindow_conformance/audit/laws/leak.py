"""`leak`: no validation row is in training.

Two windows of one text agree wherever they overlap, up to the edge of one or the other. Rows
that only share a prompt or a template part ways somewhere, and that tells the two apart.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...recordings.recording import TRAINING, VALIDATION
from ...terminal import counted
from ..blocks import Ids
from ..evidence import Evidence
from ..findings import MOST_EXAMPLES, Finding, Place
from ..needles import Haystack, Needles
from ..rows import Sequence

MOST_TOKENS = 20_000_000  # of validation, which is held in memory
CERTAIN = 24  # this many tokens in common are no chance phrase
MOST_SHARING = 8  # a stretch that more validation rows have is template text


def findings(evidence: Evidence) -> Iterator[Finding]:
    held = _validation(evidence)
    if not held:
        return
    leaks = _leaks(held, evidence)
    # Short rows meet by chance, so they count only where many of them do.
    short = [number for number, (size, _) in leaks.items() if size < CERTAIN]
    typical = np.median([leaks[number][0] for number in short]) if short else 0
    if len(short) < len(held) / (10 if typical >= 8 else 2):
        leaks = {number: leak for number, leak in leaks.items() if leak[0] >= CERTAIN}
    if leaks:
        pairs = [(held[number].place, leaks[number][1]) for number in sorted(leaks)[:MOST_EXAMPLES]]
        yield Finding(
            "leak",
            "fault",
            len(leaks),
            f"{len(leaks):,} of {counted(len(held), 'validation sequence')} are in training too",
            tuple(place for pair in pairs for place in pair),
            cause="validation was cut from the training data, the data was split after it was cut "
            "into overlapping windows, or it holds duplicates",
            effect="the validation loss looks better than it is, and hides overfitting",
            fix="remove duplicates, and split the documents before cutting or repeating them",
        )


def _validation(evidence: Evidence) -> list[Sequence]:
    if not {TRAINING, VALIDATION} <= evidence.splits:
        return []
    held: dict[bytes, Sequence] = {}
    tokens = 0
    for sequence in evidence.sequences("reading validation"):
        if sequence.place.split == VALIDATION and len(sequence.tokens) > 1:
            if (tokens := tokens + len(sequence.tokens)) > MOST_TOKENS:
                evidence.not_checked.append(f"leaks past {MOST_TOKENS:,} tokens of validation")
                break
            held.setdefault(sequence.tokens.tobytes(), sequence)
    return list(held.values())


def _leaks(held: list[Sequence], evidence: Evidence) -> dict[int, tuple[int, Place]]:
    """For each leaked validation sequence: how many tokens it shares, and with which row."""
    needles, stretches = Needles(), []
    for number, sequence in enumerate(held):
        for start, stop, is_whole in _stretches(sequence, evidence):
            needles.add(sequence.tokens[start:stop])
            stretches.append((number, start, is_whole))
    needles.seal()
    owners = defaultdict(list)
    for needle, stretch in zip(needles.needle_of.tolist(), stretches, strict=True):
        owners[needle].append(stretch)
    for needle, sharing in owners.items():
        if len(sharing) > MOST_SHARING:
            owners[needle] = [stretch for stretch in sharing if stretch[2]]

    leaks: dict[int, tuple[int, Place]] = {}
    for rows in evidence.rows("looking for leaks"):
        if rows.block.first.split != TRAINING or not (training := rows.sequences):
            continue
        firsts = np.cumsum([0, *(len(sequence.tokens) for sequence in training)])
        starts, found = needles.find(Haystack(np.concatenate([s.tokens for s in training])))
        holders = firsts.searchsorted(starts, "right") - 1
        for holder, at, needle in np.stack([holders, starts - firsts[holders], found], 1).tolist():
            row, size = training[holder], needles.lengths.item(needle)
            for number, start, is_whole in owners[needle] if at + size <= len(row.tokens) else ():
                shared = size if is_whole else _overlap(held[number].tokens, start, row.tokens, at)
                if is_whole and evidence.template:
                    shared = max(shared, CERTAIN)  # a whole conversation is no chance phrase
                if shared > leaks.get(number, (0,))[0]:
                    leaks[number] = shared, row.place_of(at)
    return leaks


def _stretches(sequence: Sequence, evidence: Evidence) -> Iterator[tuple[int, int, bool]]:
    """What to look for, and whether finding it is enough."""
    length = len(sequence.tokens)
    yield 0, length, True
    if not sequence.is_cut:
        return
    half = (length + 1) // 2
    size = half if evidence.template else min(half, max(64, length // 4))
    yield 0, size, False
    yield length - size, length, False
    for start, stop in _inner_documents(sequence, evidence):  # packing may have moved them
        if stop - start >= CERTAIN:
            yield start, stop, True


def _inner_documents(sequence: Sequence, evidence: Evidence) -> Iterator[tuple[int, int]]:
    if not evidence.template:
        ends = np.isin(sequence.tokens, list(evidence.known.ends)).nonzero()[0].tolist()
        yield from ((before + 1, end) for before, end in pairwise(ends))
        return
    messages = evidence.messages(sequence)
    for first, after in pairwise(at for at, m in enumerate(messages) if m.opens_conversation):
        yield messages[first].parts[0][0], messages[after - 1].parts[-1][-1] + 1


def _overlap(left: Ids, left_at: int, right: Ids, right_at: int) -> int:
    """The length of the overlap of two rows that are lined up at those places, if they agree."""
    before = min(left_at, right_at)
    left, right = left[left_at - before :], right[right_at - before :]
    length = min(len(left), len(right))
    return length if np.array_equal(left[:length], right[:length]) else 0
