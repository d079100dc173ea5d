"""Cases that follow from the description of the arguments. None is written for one wrong port."""

from . import combinations, refusals, sequences, sizes
from .questions import Questions

# A file each, in the order in which they are asked.
GENERATORS = {
    "combinations": combinations.cases,
    "strings": combinations.with_awkward_strings,
    "boundaries": refusals.boundaries,
    "refusals": refusals.cases,
    "twins": sequences.twins,
    "sizes": sizes.cases,
    "again": sequences.again,
}

__all__ = ["GENERATORS", "Questions"]
