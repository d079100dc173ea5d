"""Each size and list length at large values, crossed with the options.

A port may have a cap, work in blocks, or take a path of its own for large input and forget an
option there. Large requests are slow, so the larger they are, the fewer of them there are.
"""

from collections import Counter
from itertools import cycle, takewhile

from ...protocol.arguments.argument import Dice
from ...protocol.arguments.values import DENSE
from ...protocol.messages import Json, to_json
from ..draft import Cases
from .covering import Classes
from .questions import Answered, Questions
from .refusals import change

PAST_THRESHOLDS = (70, 131, 259, 521, 1031, 2053, 4111)
WHOLE_BLOCKS = (64, 128, 256, 512, 1024, 2048, 4096)
LARGEST = (4_201, 8_209, 10_007, 16_411, 32_771, 50_021, 65_551, 100_003, 131_101, 262_147)
# A turn is one request for each size. It has the values to try, the most that the request may
# cost, and the share of the options that are not at their plainest. A path for large input is
# often taken only when most of them are.
TURNS = (
    (PAST_THRESHOLDS, 40_000, 1.0),
    (PAST_THRESHOLDS, 14_000, 0.4),
    (WHOLE_BLOCKS, 9_000, 0.6),
    ((100, 200, 500, 1000), 5_000, 0.6),
    (PAST_THRESHOLDS[:4], 6_000, 0.9),
    ((17, 35, *PAST_THRESHOLDS[:3]), 4_000, 0.9),
)
LARGEST_COST, ALL_LARGEST_COST = 290_000, 440_000  # of one request, and of an operation's
PAST_EVERY_CAP = (1031,)  # even a size that is costly goes this far
CATCHING_UP = 2  # turns
ANSWER_BYTES = 9  # allowed for each unit of cost, which is only an estimate
WHY = "Size changes no rule."


def cases(questions: Questions) -> Cases:
    if not (questions.sizes and questions.plainest):
        return
    enlarger = Enlarger(questions, questions.dice("sizes"))
    for turn, (values, budget, share) in enumerate(TURNS):
        for size in questions.sizes:
            row = enlarger.row(share, size) | (questions.singles if turn == 0 else {})
            if answered := enlarger.request([size], values, budget, row):
                yield questions.case("size", WHY, answered)
                if turn == 0:
                    yield from _spoilt_late(questions, answered[0])
                if turn == 1:
                    yield from _widened(questions, answered[0])

    together = (11, 17, 35, *PAST_THRESHOLDS[:3])
    if answered := enlarger.request(questions.sizes, together, 40_000, enlarger.row(0.8)):
        yield questions.case("size", "Sizes that multiply are large together.", answered)

    # The costliest size that can be afforded goes first, or the cheap ones would leave it nothing.
    left, by_cost = ALL_LARGEST_COST, enlarger.by_cost()
    for size in by_cost[:0:-1]:
        if answered := enlarger.request([size], LARGEST, 230_000, enlarger.row(0.8, size)):
            left -= questions.operation.cost(answered[0])
            yield questions.case("size", WHY, answered)
            break
    for turn, size in enumerate(by_cost * 2):
        row = enlarger.row(0.6 if turn else 1.0, size)
        if answered := enlarger.request([size], LARGEST, min(left, LARGEST_COST), row):
            left -= questions.operation.cost(answered[0])
            yield questions.case("size", WHY, answered)

    for size in questions.sizes:
        for share in (0.3, 0):
            if enlarger.reached[size] >= PAST_EVERY_CAP[0]:
                break
            row = enlarger.row(share) | questions.singles
            if answered := enlarger.request([size], PAST_EVERY_CAP, 1_000_000, row):
                yield questions.case("size", "There is no cap on a size.", answered)

    # The turns leave it to chance which classes meet a large size, so the rest get turns too.
    for size in questions.sizes:
        for _ in range(CATCHING_UP):
            row = enlarger.unmet(size)
            answered = enlarger.request([size], PAST_EVERY_CAP, 30_000, row) if row else None
            if not answered:
                break
            yield questions.case("size", WHY, answered)


class Enlarger:
    def __init__(self, questions: Questions, dice: Dice) -> None:
        self._questions, self._operation, self._dice = questions, questions.operation, dice
        self.reached: Counter[str] = Counter()  # the largest value of each size so far
        self._met: set[tuple[str, str, str]] = set()  # a size past every cap, an option, its class
        # A size of one would hide most faults: no batch is short, and no window overlaps.
        telling = {
            name: [each for each in classes[1:] if each != "one"]
            for name, classes in questions.settings.items()
        }
        self._turns = {
            size: {name: cycle(dice.shuffled(each)) for name, each in telling.items() if each}
            for size in (None, *questions.sizes)
        }

    def row(self, share: float, size: str | None = None) -> Classes:
        """That share of the options take the class that this size has waited longest to meet."""
        turns = self._turns[size]
        return {name: next(turns[name]) for name in turns if self._dice.below(100) < 100 * share}

    def unmet(self, size: str) -> Classes:
        """For each option, a class that has not met this size when it was large."""
        questions = self._questions
        row = {
            name: each
            for name, classes in questions.varied.items()
            for each in classes[1:]
            if name not in questions.sizes and (size, name, each) not in self._met
        }
        return row and row | questions.singles

    def by_cost(self) -> list[str]:
        """The sizes, from the one that is cheapest to make large."""

        def cost(size: str) -> int:
            return self._operation.cost(self._operation.build({}, self._dice, {size: LARGEST[0]}))

        return sorted(self._questions.sizes, key=cost)

    def request(
        self, sizes: list[str], values: tuple[int, ...], budget: int, row: Classes
    ) -> Answered | None:
        """A valid one in which these sizes have the largest value that the budget allows."""
        operation, texts = self._operation, self._questions.texts
        given: Json = dict.fromkeys(texts, DENSE) if 10_000 < budget <= LARGEST_COST else {}
        for tried in range(8):
            built = (
                operation.build(row, self._dice, given | dict.fromkeys(sizes, n)) for n in values
            )
            fitting = list(takewhile(lambda args: operation.cost(args) <= budget, built))
            while fitting and (answered := self._questions.if_valid(fitting[-1], budget)):
                if len(to_json(answered[1])) <= ANSWER_BYTES * budget:
                    value = values[len(fitting) - 1]
                    self.reached |= Counter(dict.fromkeys(sizes, value))
                    if value >= PAST_EVERY_CAP[0]:
                        self._met |= {(size, *each) for size in sizes for each in row.items()}
                    return answered
                fitting.pop()
            if not fitting and tried:
                break
            row = {name: each for name, each in row.items() if self._dice.below(8) > tried}
        return None


def _is_long(value: object) -> bool:
    return isinstance(value, list | str) and len(to_json(value)) > 2000


def _widened(questions: Questions, args: Json) -> Cases:
    """A port may choose a type for its IDs from the first few."""
    for name, argument in questions.operation.arguments.items():
        for edge in list(filter(callable, argument.boundaries))[-1:]:
            widened = _is_long(args[name]) and args | change(name, edge, args)
            if widened and (answered := questions.if_valid(widened, LARGEST_COST)):
                yield questions.case("size", "The only wide ID comes late.", answered)


def _spoilt_late(questions: Questions, args: Json) -> Cases:
    for name, argument in questions.operation.arguments.items():
        ways = [wrong for wrong in argument.invalid.values() if callable(wrong)]
        for wrong in ways[1:3] if _is_long(args[name]) else ():
            spoilt = args | change(name, wrong, args)
            if "error" in (expected := questions.answer(spoilt)):
                why = "All of it is checked."
                yield questions.case("invalid/long", why, (spoilt, expected), rule=argument.rule)
