"""A covering array: a few rows of classes in which every three classes meet at least once."""

from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import TypeVar

from ...protocol.arguments.argument import Dice

Classes = dict[str, str]  # a class for each option
Meeting = frozenset[tuple[str, str]]  # some options, each with a class
Found = TypeVar("Found")
TRIES = 40  # after so many invalid rows, a meeting is taken to be impossible


def meetings(options: dict[str, list[str]], count: int) -> Iterator[Meeting]:
    for names in combinations(options, min(count, len(options))):
        yield from map(frozenset, product(*([(n, c) for c in options[n]] for n in names)))


def covering(
    options: dict[str, list[str]],
    telling: dict[str, list[str]],
    attempt: Callable[[Classes], Found | None],
    dice: Dice,
) -> Iterator[tuple[Classes, Found]]:
    """`attempt` gives None for an invalid row. No library is used, so that no upgrade moves one.

    The other classes can hide a mistake, so `telling` ones first meet in rows of their own.
    """
    impossible: set[Meeting] = set()
    # The rows for single classes and for pairs only find out which of those are impossible.
    for count in (1, 2, 3):
        every = meetings(options, count)
        wanted = dict.fromkeys(m for m in every if not any(bad <= m for bad in impossible))
        hiding = {(n, c) for n, classes in options.items() for c in classes if c not in telling[n]}
        for meeting in sorted(wanted, key=lambda meeting: not meeting.isdisjoint(hiding)):
            if meeting not in wanted:
                continue
            for tried in range(TRIES):
                # Classes that are still wanted may be the very ones that make a row invalid.
                useful = wanted if tried < 4 else {}
                among = telling if tried < 8 and meeting.isdisjoint(hiding) else options
                row = _completed(dict(meeting), among, count, useful, impossible, dice)
                if (found := attempt(row)) is not None:
                    for met in combinations(row.items(), len(meeting)):
                        wanted.pop(frozenset(met), None)
                    if count == 3:
                        yield row, found
                    break
            else:
                del wanted[meeting]
                impossible.add(meeting)


def _completed(
    row: Classes,
    options: dict[str, list[str]],
    count: int,
    wanted: dict[Meeting, None],
    impossible: set[Meeting],
    dice: Dice,
) -> Classes:
    """Gives each other option the class that completes the most wanted meetings."""
    for name in dice.shuffled([name for name in options if name not in row]):
        others = list(combinations(row.items(), count - 1)) if wanted else []
        possible = [
            each
            for each in dice.shuffled(options[name])
            if frozenset([(name, each)]) not in impossible
            and not any(frozenset([(name, each), chosen]) in impossible for chosen in row.items())
        ]
        gains = [sum(frozenset([(name, c), *met]) in wanted for met in others) for c in possible]
        row[name] = possible[gains.index(max(gains))] if possible else options[name][0]
    return row
