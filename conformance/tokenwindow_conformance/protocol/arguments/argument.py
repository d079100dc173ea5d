"""How an argument is described, and how a request is built from such descriptions.

An *option* is one way in which requests differ, and its *classes* are the kinds of value that it
takes, the plainest first. A class is a constant, or a function of the request. Such a function
can read the other options, which is how a relation is written: "the stride equals the length".
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tokenwindow_reference.shuffle import mt19937

from ..messages import Json

Item = TypeVar("Item")


class Option(dict[str, Any]):
    """Classes by name."""


class Size(Option):
    """An option that is a quantity, and so is also tried at large values."""


class Text(Option):
    """An option that may be any string, and so is also tried with each awkward one."""


class Together(dict[str, Any]):
    """A value that is invalid only beside certain others: the arguments that it takes."""


@dataclass(frozen=True)
class Argument:
    type: str  # a name from schema.py; [type] is a list, and type? may be null
    value: Option | Callable[["Request"], Any]  # its classes, or how it is made of its parts
    parts: dict[str, Option] = field(default_factory=dict)  # options that are not sent themselves
    rule: str = "X2"  # what its boundaries and refusals cite
    boundaries: Sequence[Any] = ()  # among these and the next, a function is given valid arguments
    invalid: Json = field(default_factory=dict)  # by name
    cost: Callable[[Json], int] = lambda args: 0  # work beyond reading it, in IDs handled
    names: Sequence[str] = ()  # if it is one of a few strings, all of them
    is_position: bool = False  # a port may be off by a few

    @property
    def choices(self) -> list[Any]:
        """The constants among its classes."""
        classes = self.value.values() if isinstance(self.value, Option) else ()
        return [value for value in classes if not callable(value)]

    @property
    def plain(self) -> tuple[Any, ...]:
        """The plainest value, if it has one: a default, null or false."""
        is_setting = type(self.value) is Option or self.is_position
        return tuple(self.choices[:1]) if is_setting else ()

    @property
    def shrink(self) -> str | None:
        """How it is made smaller: as a "number", "items", a "text" or "bytes"."""
        if "hex" in self.type:
            return "bytes"
        if self.type.startswith("[") or self.type == "array":
            return "items"
        if self.type.rstrip("?") == "size" or self.is_position:
            return "number"
        return "text" if self.type == "string" and not self.choices else None


class Dice:
    """Seeded choices that no version of Python can change."""

    def __init__(self, seed: int) -> None:
        self._draws = mt19937(seed)

    def below(self, bound: int) -> int:
        return next(self._draws) % bound

    def between(self, low: int, high: int) -> int:
        return low + self.below(max(1, high - low + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: next(self._draws))

    def text(self, parts: Sequence[str], count: int) -> str:
        return "".join(self.pick(parts) for _ in range(count))


class Request:
    """A request in the making. Each value is worked out when it is first read, and only once."""

    def __init__(self, chosen: Json, dice: Dice) -> None:
        self.dice = dice
        self._chosen = chosen
        self._values: Json = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            chosen = self._chosen[name]
            self._values[name] = chosen(self) if callable(chosen) else chosen
        return self._values[name]

    def get(self, name: str, default: Any = None) -> Any:
        """For an option that some operations lack, or that may be null."""
        return default if name not in self._chosen or self[name] is None else self[name]

    def is_given(self, name: str) -> bool:
        """Whether it is not null. This does not work it out, so a value that it needs can ask."""
        return self._chosen.get(name) is not None


def between(low: int, high: int) -> Callable[[Request], int]:
    return lambda r: r.dice.between(low, high)


def one_of(*values: Any) -> Callable[[Request], Any]:
    return lambda r: r.dice.pick(values)


def same_as(name: str) -> Callable[[Request], Any]:
    return lambda r: r.get(name, 0)
