"""The audit: is prepared data what a model should be trained on? (A1 to A3)"""

from dataclasses import dataclass

from .checks import require_integers
from .vocabulary import Vocabulary
from .windows import Row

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
    return Audit(problems, shared, samples)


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
