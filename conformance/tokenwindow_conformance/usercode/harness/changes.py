"""Which variables a top-level statement may change, itself or through what it calls.

It goes by names alone, in any of the three languages. A name too many only makes one more
statement run.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

RECEIVER = "this"  # the place of `x` in `x.method()`, beside the numbers and names of arguments
# What the languages' own libraries change: the object of a method, or else the first argument.
_CHANGERS = """add append assign clear defineProperty delete discard extend fill insert pop popitem
push remove reverse set setdefault shift sort splice unshift update setattr delattr shuffle
add_to_class patch_to array_pop array_push array_shift array_splice array_unshift rsort usort"""
_OF_AN_ARGUMENT = {"assign", "defineProperty", "shuffle", "add_to_class"}


@dataclass(eq=False)
class Scope:
    """A function, or a top-level statement."""

    assigned: set[str] = field(default_factory=set)  # variables that it gives a new value
    changed: set[str] = field(default_factory=set)  # those whose value it alters, as in `a.b = 1`
    # What it calls, with the variables that it gives at each place.
    calls: list[tuple[str, dict[int | str, set[str]]]] = field(default_factory=list)
    aliases: list[tuple[str, set[str]]] = field(default_factory=list)  # from `a = b.c`
    own: set[str] = field(default_factory=set)  # its local variables
    parameters: dict[int | str, str] = field(default_factory=dict)

    def call(self, name: str, given: dict[int | str, set[str]]) -> None:
        self.calls.append((name, given))
        # A function that is handed over is likely to be called.
        self.calls += [(other, {}) for at in given if at != RECEIVER for other in given[at]]
        if name in _CHANGERS.split():
            is_method = RECEIVER in given and name not in _OF_AN_ARGUMENT
            self.changed |= given.get(RECEIVER if is_method else 0, set())


class Changes:
    def __init__(self, functions: Iterable[tuple[str, Scope]], checked: str) -> None:
        """A script's own use of the `checked` name is what the check does in its place."""
        self._functions: dict[str, list[Scope]] = {}
        self._known: dict[Scope, tuple[set[str], set[str]]] = {}
        for name, function in functions:
            if name != checked:
                self._functions.setdefault(name, []).append(function)

    def by(self, scope: Scope, aliases: Iterable[tuple[str, set[str]]] = ()) -> set[str]:
        """`aliases` are those that other top-level statements make."""
        assigned, changed = self._within(scope)
        return (assigned | _with_origins(changed, list(aliases))) - scope.own

    def _within(self, scope: Scope) -> tuple[set[str], set[str]]:
        if scope not in self._known:
            self._known[scope] = assigned, changed = set(scope.assigned), set(scope.changed)
            for name, given in scope.calls:
                for function in self._functions.get(name, []):
                    its_assigned, its_changed = map(set, self._within(function))
                    assigned |= its_assigned - function.own
                    changed |= its_changed - function.own
                    for place, variables in given.items():
                        if function.parameters.get(place) in its_changed:
                            changed |= variables
            changed |= _with_origins(changed, scope.aliases)
        return self._known[scope]


def _with_origins(changed: set[str], aliases: list[tuple[str, set[str]]]) -> set[str]:
    for alias, origins in reversed(aliases):
        if alias in changed:
            changed = changed | origins
    return changed
