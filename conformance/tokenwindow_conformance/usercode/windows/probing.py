"""Finding out, by trial, how the code wants to be called and where its rows are."""

import random
import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

from ..calls.data_forms import IDS
from ..calls.numbering import numberings
from ..calls.shapes import IGNORED, Layout, Rows, dataset_of, fields_of, has_items, items_of
from ..harness.arguments import Arguments
from ..harness.failures import FAILURES, Endless, Unreadable, Unsupported, explain, time_limit
from ..harness.roles import DATA_ROLES
from ..harness.stand_ins import END_OF_TEXT, Tokenizer
from ..harness.unclear import NO_LENGTH, Unclear
from ..sandbox.project_copy import ProjectCopy
from .candidates import candidates
from .cutter import Ask, Cutter
from .parts import parts_of

# What arrays and tensors say when rows are of unequal length, or lie past the end.
_MISCOUNT = re.compile(
    "index .*out of (range|bounds)|inhomogeneous|equal size|sequence of length|reshape|broadcast"
)
SECONDS = 3


def stream(count: int) -> list[int]:
    """IDs in no order, among which any two neighbours tell where they stand."""
    shuffler, tokens, used = random.Random(1), [177], set()
    while len(tokens) < count:
        pair = (tokens[-1], 100 + 7 * shuffler.randrange(24))
        if pair not in used and pair[0] != pair[1]:
            used.add(pair)
            tokens.append(pair[1])
    return tokens


# With 63 tokens, a separator after them fills a last row at the strides 1, 7 and 8 alike.
PROBE = Ask(stream(63), max_length=7, stride=2)
# No row ends where these end, so code that breaks on a last row too many gets through.
SPARE_PROBE = Ask(stream(61), max_length=7, stride=4)
# Code that splits its data needs enough for each part.
LONG_PROBE = Ask(stream(400), max_length=7, stride=2)
PIECES = 20


def likeness(rows: Rows, probe: Ask) -> float:
    """The share of neighbours in the rows that are neighbours in the probe."""
    known = set(pairwise(probe.tokens))
    pairs = [pair for row in rows[0] + rows[1] for pair in pairwise(row)]
    pairs = [pair for pair in pairs if IGNORED not in pair and END_OF_TEXT not in pair]
    found = [pair for pair in pairs if list not in map(type, pair) and pair in known]
    return len(found) / len(pairs) if pairs else 0


def find_cutter(subject: Any, arguments: Arguments, copy: ProjectCopy, shifts_run: bool) -> Cutter:
    """A cutter with no layout is one that breaks before it has given any row."""
    problems: list[tuple[int, str]] = []
    faulty: list[Cutter] = []  # surely given what they asked for, so what is wrong is their own
    unread: list[Any] = []  # forms of the data that the code did not even look at
    took_length = False
    for cutter in candidates(subject, arguments, copy):
        if (cutter.methods, cutter.form.role) in unread:
            continue
        if cutter.form in IDS and any(other.form in IDS and other.layout for other in faulty):
            continue  # a list did as well as a tensor would, and torch is slow to import
        arguments.understood.clear()
        calls, given = Tokenizer.calls, f"given {cutter.form.description}"
        try:
            rows = _probe(cutter, shifts_run)
            if likeness(rows, cutter.probe) >= (0.95 if cutter.probe is LONG_PROBE else 0.6):
                return cutter
            problems.append((0, f"{given}, it gave rows of other IDs, such as {rows[0][:1]!s:.60}"))
            is_faulty = bool(rows[0])
        except Unsupported:
            continue
        except (ImportError, Endless) as error:
            raise Unclear(f"{given}: {explain(error)}") from None
        except FAILURES as error:
            # Any code raises these on data of the wrong form, so they say little.
            is_telling = not isinstance(error, TypeError | AttributeError)
            problems.append((is_telling and len(problems) < 3, f"{given}: {explain(error)}"))
            is_faulty, cutter.layout = bool(_MISCOUNT.search(explain(error))), None
        took_length |= arguments.has("length", "length+1")
        if not arguments.has(*DATA_ROLES):
            unread.append((cutter.methods, cutter.form.role))
        took_ids = "tokens" in cutter.meanings() and cutter.form in IDS
        if is_faulty and (
            took_ids or (cutter.form.alphabet == "decimal" and Tokenizer.calls > calls)
        ):
            faulty.append(cutter)
    if not faulty:
        problem = max(problems, key=lambda p: p[0])[1] if problems else "it cannot be called"
        raise Unclear(problem, *([] if took_length else [NO_LENGTH]))
    arguments.understood.clear()
    with suppress(*FAILURES):
        _probe(faulty[0], shifts_run)
    return faulty[0]


def _probe(cutter: Cutter, shifts_run: bool) -> Rows:
    with time_limit(SECONDS):
        with suppress(Exception):
            return _settle(cutter, PROBE, shifts_run)
        try:
            return _settle(cutter, SPARE_PROBE, shifts_run)
        except Exception:
            with suppress(Exception):
                cutter.pieces = PIECES if cutter.form.role == "documents" else 1
                return _settle(cutter, LONG_PROBE, shifts_run)
            cutter.probe, cutter.pieces = SPARE_PROBE, 1
            raise


def _settle(cutter: Cutter, probe: Ask, shifts_run: bool) -> Rows:
    """Sets the cutter's parts, layout and numbering, and gives the first rows."""
    cutter.probe, cutter.parts = probe, []
    made, result = cutter.start(probe)
    first = result()
    cutter.parts = parts_of(first)
    first = fields_of(first)[cutter.parts[0]] if cutter.parts else first
    layout = Layout.of(first, shifts_run)
    wanted = 1 if isinstance(first, dict) else 2  # an object has many fields that are no column
    if layout and layout.depth > 1 and len(layout.keys) >= wanted and not has_items(first):
        items, cutter.is_one_item = [first], True
        cutter.is_repeated = bool(cutter.methods) and layout.rows(first) != layout.rows(result())
    else:
        items = list(islice(items_of(dataset_of(first), 6), 6))
        if not items:
            raise Unreadable(f"it gave no rows for {len(probe.tokens)} tokens and a length of 7")
        layout = Layout.of(items[0], shifts_run)
    if not layout:
        raise Unreadable(f"its items are not inputs and targets: the first is {items[0]!r:.60}")
    cutter.layout = layout
    batches = [layout.rows(item) for item in items]
    rows = ([r for b in batches for r in b[0]], [r for b in batches for r in b[1]])
    return _settle_numbering(cutter, rows, made, items[0])


def _settle_numbering(cutter: Cutter, rows: Rows, made: Any, item: Any) -> Rows:
    if not cutter.form.is_renumbered:
        return rows
    numbers = [n for row in rows[0] + rows[1] for n in row if type(n) in (int, float) and n >= 0]
    best: Rows = ([], [])
    smallest = int(min(numbers, default=0))
    for numbering in numberings(range(max(0, smallest - 23), smallest + 1)):
        with suppress(TypeError):
            restore = replace(cutter, numbering=numbering).restorer(cutter.probe, made, item)
            restored = restore(rows[0]), restore(rows[1])
            if likeness(restored, cutter.probe) > likeness(best, cutter.probe):
                best, cutter.numbering = restored, numbering
    return best if best[0] else rows
