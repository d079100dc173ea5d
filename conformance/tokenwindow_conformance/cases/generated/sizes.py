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
LARGEST = (5_003, 8_209, 10_007, 16_411, 32_771, 50_021, 65_551, 100_003, 131_101, 262_147)
# A turn is one request for each size. It has the values to try, the most that the request may
# cost, and the share of the options that are not at their plainest. A path for large input is
# often taken only when most of them are.
TURNS = (
    (PAST_THRESHOLDS, 40_000, 1.0),
    (PAST_THRESHOLDS, 14_000, 0.4),
    (WHOLE_BLOCKS, 9_000, 0.6),
    ((100, 200, 500, 1000), 5_000, 0.6),
    (PAST_THRESHOLDS[:3], 5_000, 0.8),
)
LARGEST_COST, ALL_LARGEST_COST = 290_000, 420_000  # of one request, and of an operation's
PAST_EVERY_CAP = (1031,)  # even a size that is costly goes this far
WHY = "A large request follows the same rules, with every option."


def cases(questions: Questions) -> Cases:
    if not (questions.sizes and questions.plainest):
        return
    enlarger = Enlarger(questions, questions.dice("sizes"))
    for turn, (values, budget, share) in enumerate(TURNS):
        for size in questions.sizes:
            row = enlarger.row(share) | (questions.singles if turn == 0 else {})
            if answered := enlarger.request([size], values, budget, row):
                yield questions.case("size", WHY, answered)
                if turn == 0:
                    yield from _spoilt_late(questions, answered[0])

    together = (11, 17, 35, *PAST_THRESHOLDS[:3])
    if answered := enlarger.request(questions.sizes, together, 40_000, enlarger.row(0.8)):
        yield questions.case("size", "Sizes that multiply are large together.", answered)

    left = ALL_LARGEST_COST
    for size in enlarger.by_cost() * 2:
        row = enlarger.row(1.0 if left > LARGEST_COST else 0.6)
        if answered := enlarger.request([size], LARGEST, min(left, LARGEST_COST), row):
            left -= questions.operation.cost(answered[0])
            yield questions.case("size", WHY, answered)

    for size in questions.sizes:
        if enlarger.reached[size] < PAST_EVERY_CAP[0]:
            row = enlarger.row(0.3) | questions.singles
            if answered := enlarger.request([size], PAST_EVERY_CAP, 700_000, row):
                yield questions.case("size", "There is no cap on a size.", answered)


class Enlarger:
    def __init__(self, questions: Questions, dice: Dice) -> None:
        self._questions, self._operation, self._dice = questions, questions.operation, dice
        self.reached: Counter[str] = Counter()  # the largest value of each size so far
        # A size of one would hide most faults: no batch is short, and no window overlaps.
        telling = {
            name: [each for each in classes[1:] if each != "one"]
            for name, classes in questions.settings.items()
        }
        self._turns = {name: cycle(dice.shuffled(each)) for name, each in telling.items() if each}

    def row(self, share: float) -> Classes:
        """That share of the options take their next class in turn, and the others stay plain."""
        chosen = (name for name in self._turns if self._dice.below(100) < 100 * share)
        return {name: next(self._turns[name]) for name in chosen}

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
            if fitting and (answered := self._questions.if_valid(fitting[-1], budget)):
                self.reached |= Counter(dict.fromkeys(sizes, values[len(fitting) - 1]))
                return answered
            if not fitting and tried:
                break
            row = {name: each for name, each in row.items() if self._dice.below(8) > tried}
        return None


def _spoilt_late(questions: Questions, args: Json) -> Cases:
    for name, argument in questions.operation.arguments.items():
        ways = [wrong for wrong in argument.invalid.values() if callable(wrong)]
        is_long = isinstance(args[name], list | str) and len(to_json(args[name])) > 2000
        for wrong in ways[1:3] if is_long else ():
            spoilt = args | change(name, wrong, args)
            if "error" in (expected := questions.answer(spoilt)):
                why = "All of a long argument is checked, not a sample."
                yield questions.case("invalid/long", why, (spoilt, expected), rule=argument.rule)
