"""A parameter, in any of the three languages."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Parameter:
    name: str
    required: bool
    annotation: str = ""
    by_place: bool = False
    place: int = 0
    is_field: bool = False  # of a destructured object, as in function ({ stride })
    default: object = field(default=..., compare=False)  # only Python tells it
