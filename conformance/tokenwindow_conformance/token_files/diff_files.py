"""`diff A.bin B.bin`: the IDs of two token files, whatever their layouts."""

from collections.abc import Callable

import numpy as np

from tokenwindow import TokenFile

from ..differences import AFTER, BEFORE, around, common_start, extent, sides
from ..errors import CannotRun
from ..legend import Legend
from ..terminal import counted
from .reading import BLOCK, blocks, read_ids

LINE_TOKENS = 20


def diff_files(
    files: list[TokenFile], legend_for: Callable[[TokenFile], Legend]
) -> tuple[bool, list[str]]:
    """Whether the two differ, and the report."""
    left, right = files
    if not len(left) and not len(right):
        raise CannotRun(f"nothing to compare: {left.path} and {right.path} hold no tokens")
    shared = min(len(left), len(right))
    first, apart = shared, 0
    for start, ids in blocks(left, shared):
        unequal = ids != read_ids(right, start, start + len(ids))
        if unequal.any():
            first = min(first, start + int(unequal.argmax()))
            apart += int(np.count_nonzero(unequal))

    names, notes = [str(file.path) for file in files], _notes(files)
    if not apart and len(left) == len(right):
        return False, [
            f"{names[0]} and {names[1]} are the same: {counted(shared, 'token')}",
            *notes,
        ]
    start = max(0, first - BEFORE)
    near = [read_ids(file, start, first + AFTER + 1).tolist() for file in files]
    # A file with no sidecar is most likely in the other one's encoding.
    legends = [legend_for(right if right.encoding and not left.encoding else left)] * 2
    if left.encoding and right.encoding not in (None, left.encoding):
        legends[1] = legend_for(right)
    shown = [
        around(ids, first - start, one.name_of) for ids, one in zip(near, legends, strict=True)
    ]
    notes += dict.fromkeys(f"nothing is decoded: {one.why_unknown}" for one in legends if not one)
    if legends[0].name == "gpt2" and not (left.encoding or right.encoding):
        notes.append("decoded as gpt2: --encoding or --tokenizer names another")
    end = _agreeing_at_the_end(left, right, shared - first)
    longer = 0 if first < len(left) else 1
    return True, [
        f"{names[0]} and {names[1]} differ, first at token {first:,}",
        *_place(files[longer], legends[longer], first),
        *sides(names, shown),
        f"  tokens: {extent(len(left), len(right), first, end)}",
        f"  position by position, {apart:,} of {shared:,} differ",
        *notes,
    ]


def _agreeing_at_the_end(left: TokenFile, right: TokenFile, most: int) -> int:
    for done in range(0, most, BLOCK):
        size = min(BLOCK, most - done)
        one, other = (read_ids(f, len(f) - done - size, len(f) - done) for f in (left, right))
        if (agreeing := common_start(one[::-1], other[::-1])) < size:
            return done + agreeing
    return most


def _place(file: TokenFile, legend: Legend, position: int) -> list[str]:
    """The document that holds a position, and its line in that document."""
    if legend.max_id is None:
        return []
    passed, counts = 0, np.zeros(legend.max_id + 1, np.int64)
    for _, ids in blocks(file, position):
        separators = np.flatnonzero(ids == legend.end_of_text)
        if len(separators):
            passed, ids = passed + len(separators), ids[separators[-1] + 1 :]
            counts[:] = 0
        known = ids[ids <= legend.max_id]
        counts += np.bincount(known.astype(np.intp), minlength=len(counts))
    seen = np.flatnonzero(counts).tolist()
    line = 1 + sum((legend.name_of(token) or "").count("\n") * int(counts[token]) for token in seen)
    before, after = (
        legend.decode(read_ids(file, start, start + LINE_TOKENS).tolist())
        for start in (position - LINE_TOKENS, position)
    )
    text = before.rpartition("\n")[2] + after.partition("\n")[0]
    return [f"  after {counted(passed, 'separator')}, on line {line:,}: {text}"]


def _notes(files: list[TokenFile]) -> list[str]:
    kinds = [f"{file.layout} with {file.width} bytes to an ID" for file in files]
    notes = []
    if kinds[0] != kinds[1]:
        notes.append(f"the first is {kinds[0]}, and the second {kinds[1]}")
    if len({file.encoding for file in files} - {None}) > 1:
        notes.append(
            f"their sidecars name different encodings: {files[0].encoding} and {files[1].encoding}"
        )
    return notes
