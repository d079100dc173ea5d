"""The audit: is prepared data what a model should be trained on? (A1 to A3, A5)"""

from dataclasses import dataclass, field

from ..checks import require_integers
from ..windows import Row
from .vocabulary import Vocabulary

SAMPLES = 3


@dataclass
class Problem:
    part: str
    row: int
    kind: str


@dataclass
class Audit:
    problems: list[Problem]
    shared: list[int]
    samples: list[list[list[str]]]
    overlapping: list[int] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok  # so that `assert audit(...)` can fail


def audit(train: list[Row], validation: list[Row], vocabulary: Vocabulary) -> Audit:
    problems = [
        Problem(part, index, kind)
        for part, rows in {"train": train, "validation": validation}.items()
        for index, row in enumerate(rows)
        for kind in row_problems(row, vocabulary)
    ]
    shared = [index for index, row in enumerate(validation) if row in train]
    samples = [
        [[vocabulary.names.get(token, f"<{token}?>") for token in tokens] for tokens in row]
        for row in train[:SAMPLES]
    ]
    return Audit(problems, shared, samples, overlapping_rows(train, validation))


def overlapping_rows(train: list[Row], validation: list[Row]) -> list[int]:
    """A window that straddles two training windows has one half wholly inside one of them."""
    trained_on = "\n".join(spelled(seen + following[-1:]) for seen, following in train)
    overlapping = []
    for index, (seen, following) in enumerate(validation):
        run = seen + following[-1:]
        half = (len(run) + 1) // 2
        if run and (spelled(run[:half]) in trained_on or spelled(run[-half:]) in trained_on):
            overlapping.append(index)
    return overlapping


def spelled(tokens: list[int]) -> str:
    """IDs as text, so that `in` can search for a stretch of them."""
    return "".join(f"<{token}>" for token in tokens)


def row_problems(row: Row, vocabulary: Vocabulary) -> list[str]:
    inputs, targets = row
    require_integers(inputs)
    require_integers(targets)
    bounds = {vocabulary.bos, vocabulary.eos}
    holds = {
        "shift": len(inputs) == len(targets) and inputs[1:] == targets[:-1],
        "boundary": inputs[:1] == [vocabulary.bos]
        and targets[-1:] == [vocabulary.eos]
        and bounds.isdisjoint(inputs[1:] + targets[:-1]),
        "range": all(token in vocabulary.names for token in inputs + targets),
    }
    return [kind for kind, passed in holds.items() if not passed]
