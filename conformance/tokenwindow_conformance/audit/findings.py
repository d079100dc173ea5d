"""What a law finds, as data."""

from dataclasses import dataclass
from typing import Literal

KINDS = (
    "shift",
    "outside-vocabulary",
    "nothing-scored",
    "end-not-scored",
    "padding-scored",
    "mask",
    "doubled-start",
    "boundary",
    "altered",
    "leak",
    "repeated",
    "lost",
    "uneven-ranks",
    "epoch",
    "resume",
)
MOST_EXAMPLES = 50


@dataclass(frozen=True, order=True)
class Place:
    """A row of a recording, and perhaps the column that matters."""

    split: str
    rank: int
    step: int
    row: int
    column: int | None = None


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: Literal["fault", "note"]
    count: int
    summary: str  # what was seen, with its count
    places: tuple[Place, ...] = ()  # the first few are decoded as examples
    cause: str = ""
    effect: str = ""
    fix: str = ""
    details: tuple[str, ...] = ()  # examples that are not rows, such as a line of the source
