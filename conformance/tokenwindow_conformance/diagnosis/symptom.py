"""One measured fact about one wrong answer."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Symptom:
    """Symptoms of one `facet` are rival wordings of one measurement, and the commonest is told.

    A small case cannot tell "two further on" from "a stride further on", but many cases can.
    """

    facet: str
    text: str
    effect: str = field(default="", compare=False)
    fix: str = field(default="", compare=False)
    proven: bool = field(default=True, compare=False)  # or this answer merely agrees with it
