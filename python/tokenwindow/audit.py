"""The audit: is prepared data what a model should be trained on? (A1 to A3, A5)"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from . import checks
from .adapters import AnyTokenizer, as_tokenizer
from .overlap import Halves, run_of
from .rows import IGNORED
from .tokenizer import Tokens
from .vocabulary import Vocabulary

Rows = Iterable[tuple[Tokens, Tokens]]
Names = Vocabulary | AnyTokenizer

SAMPLES = 3
PROBLEMS_SHOWN = 10
# In characters, since a token may be a letter or a word. One row that is shorter than this may be
# shared, or overlap by half, by chance.
LONG_SHARED, LONG_OVERLAPPING = 64, 256
# So may most rows if they are shorter than this, and all of them if together they are this short.
SHORT_ROW, SHORT_TOTAL = 12, 512
MEANINGS = {
    "shift": "the target is not the input moved on by one",
    "boundary": "<bos> must open the input, <eos> close the target, and neither stand elsewhere",
    "range": "an ID is not in the vocabulary",
}


@dataclass(frozen=True)
class Problem:
    part: str
    row: int
    kind: str


@dataclass(frozen=True)
class Audit:
    """Print it for a report.

    `shared` lists the validation rows that training has too, and `overlapping` those of which
    training has at least the first or the last half. `leaked` lists those of them that chance
    does not explain. It is empty for a Vocabulary, whose few patterns are certain to repeat.
    """

    problems: list[Problem]
    shared: list[int]
    samples: list[list[list[str]]]
    overlapping: list[int] = field(default_factory=list)
    of_windows: bool = field(default=False, repr=False, compare=False)
    leaked: list[int] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.problems and not self.leaked

    def __bool__(self) -> bool:
        return self.ok  # or `assert audit(...)` could never fail

    def __str__(self) -> str:
        lines = [
            f"{label:6} {json.dumps(names)}"
            for sample in self.samples
            for label, names in zip(("input", "target"), sample, strict=True)
        ]
        shown = self.problems[:PROBLEMS_SHOWN]
        lines += [f"{p.part} row {p.row}: {MEANINGS[p.kind]}" for p in shown]
        lines.append(f"problems: {len(self.problems)}")
        lines.append(f"validation rows also in training: {len(self.shared)}")
        # Short sequences over a small vocabulary overlap by chance, so it would say nothing.
        if self.of_windows and (out_of_step := set(self.overlapping).difference(self.shared)):
            lines.append(f"other validation rows that overlap training: {len(out_of_step)}")
        if self.leaked:
            lines.append(f"validation rows that have leaked from training: {len(self.leaked)}")
        return "\n".join(lines)


def audit(train: Rows, validation: Rows, vocabulary: Any, ignore_index: int = IGNORED) -> Audit:
    """Check (input, target) rows.

    With a tokenizer there are no boundary tokens to check, and a target may be `ignore_index`.
    """
    ignored = None
    if of_windows := not isinstance(vocabulary, Vocabulary):
        vocabulary, ignored = as_tokenizer(vocabulary), checks.integer("ignore_index", ignore_index)
    problems, shared, samples, characters, lengths = [], [], [], [], set()
    trained_on, halves, any_ignored = set(), Halves(), False
    once_only, kept = isinstance(train, Iterator), []
    for part, rows in (("train", train), ("validation", validation)):
        for index, (inputs, targets) in enumerate(map(_as_lists, rows)):
            kinds = _problems(inputs, targets, vocabulary, ignored)
            problems += [Problem(part, index, kind) for kind in kinds]
            # A digest, because overlapping windows kept whole would not fit in memory.
            digest = blake2b(repr((inputs, targets)).encode(), digest_size=16).digest()
            if part == "validation":
                halves.add(index, run_of(inputs, targets))
                lengths.add(len(inputs))
                characters.append(sum(map(len, _names(inputs, vocabulary))))
                any_ignored |= ignored in targets
                if digest in trained_on:
                    shared.append(index)
                continue
            trained_on.add(digest)
            if once_only:
                kept.append(run_of(inputs, targets))
            if index < SAMPLES:
                samples.append([_names(inputs, vocabulary), _names(targets, vocabulary, ignored)])
    runs = kept if once_only else (run_of(*_as_lists(row)) for row in train)
    overlapping = halves.found_in(runs)
    # Half of a collated row may be only its template or its padding.
    are_plain = not any_ignored and len(lengths) == 1
    leaked = _leaked(shared, overlapping if are_plain else [], characters) if of_windows else []
    return Audit(problems, shared, samples, overlapping, of_windows, leaked)


def _leaked(shared: list[int], overlapping: list[int], characters: list[int]) -> list[int]:
    """The rows that are too long to match by chance, or else too many."""
    count, total = len(characters), sum(characters)
    are_telling = total >= max(SHORT_ROW * count, SHORT_TOTAL)
    # The last row may lie in the tail that training's windows leave out.
    if are_telling and len(overlapping) >= max(1, count - 1):
        return overlapping
    many_are_shared = len(shared) == count or (are_telling and 2 * len(shared) > count)
    leaked = {row for row in shared if many_are_shared or characters[row] >= LONG_SHARED}
    return sorted(leaked.union(row for row in overlapping if characters[row] >= LONG_OVERLAPPING))


def _as_lists(row: tuple[Tokens, Tokens]) -> tuple[list[int], list[int]]:
    return checks.integers("input", row[0]), checks.integers("target", row[1])


def _problems(
    inputs: list[int], targets: list[int], vocabulary: Names, ignored: int | None
) -> Iterator[str]:
    pairs = zip(inputs[1:], targets, strict=False)
    is_shifted = inputs[1:] == targets[:-1] or all(got in (want, ignored) for want, got in pairs)
    if len(inputs) != len(targets) or not is_shifted:
        yield "shift"
    if isinstance(vocabulary, Vocabulary):
        bounds = [vocabulary.bos, vocabulary.eos]
        ends, inside = inputs[:1] + targets[-1:], inputs[1:] + targets[:-1]
        if ends != bounds or set(bounds).intersection(inside):
            yield "boundary"
    if None in map(vocabulary.name_of, {*inputs, *set(targets).difference([ignored])}):
        yield "range"


def _names(tokens: list[int], vocabulary: Names, ignored: int | None = None) -> list[str]:
    names = ("<ignored>" if token == ignored else vocabulary.name_of(token) for token in tokens)
    return [f"<{t}?>" if name is None else name for t, name in zip(tokens, names, strict=True)]
