"""What `fuzz` asks: short sequences of requests, drawn from the description of the arguments."""

from collections.abc import Iterator, Sequence

from tokenwindow_reference.tables import CLASSES

from ..cases.encode import FRAGMENTS
from ..cases.generated.questions import SMALL, Answered, Questions
from ..cases.generated.refusals import change
from ..cases.generated.sequences import twins_of
from ..protocol.arguments.argument import Dice
from ..protocol.arguments.values import AWKWARD
from ..protocol.messages import Json

MAX_COST = 1_000_000
WARM_UP = 12  # turns
EDGES = [
    chr(point)
    for name in ("letter", "number", "space", "mark")
    for first, last in CLASSES[name]
    for point in (first - 1, first, last, last + 1)
    if not 0xD800 <= point <= 0xDFFF
]


def text(dice: Dice, fragments: Sequence[str] = ()) -> str:
    def part() -> str:
        kind = dice.pick([FRAGMENTS, FRAGMENTS, fragments or EDGES, list(AWKWARD.values()), EDGES])
        # A character's class shows only beside the right neighbours.
        return dice.pick(kind) + (dice.pick(["", "'s"]) if kind is EDGES else "")

    shape = dice.below(200)
    if shape < 20:  # versions of Unicode differ at few of the edges, so many are tried at once
        return "".join(dice.pick(EDGES) + "'s" for _ in range(dice.below(100)))
    if shape < 23:  # distinct pieces, to fill a cache
        first, between = dice.below(5000), dice.pick(["\n", " ", ",", " q"])
        return between.join(map(str, range(first, first + 2 ** dice.below(14))))
    return "".join(part() for _ in range(dice.below(dice.pick([3, 12, 24]))))


def sequence(
    questions: Questions,
    dice: Dice,
    given: Json,
    fragments: Sequence[str],
    refusals: bool,
    turn: int = WARM_UP,
) -> Iterator[Answered]:
    """A request, perhaps a twin or a spoilt form of it, and then the first again.

    An operation's first turns are plainer, so that a plain bug gets a plain example.
    """
    operation = questions.operation
    chosen: Json = {name: text(dice, fragments) for name in questions.texts if dice.below(4)}
    if questions.sizes and turn >= WARM_UP and not dice.below(5):
        bits = min(dice.between(4, 18), dice.between(4, 18))
        chosen[dice.pick(questions.sizes)] = 2**bits + dice.pick([-1, 0, 1, dice.below(2**bits)])
    varied = [name for name in questions.varied if dice.below(WARM_UP) < turn]
    classes = {name: dice.pick(questions.varied[name]) for name in varied}
    args = operation.build(classes, dice, chosen | given)
    if operation.cost(args) > MAX_COST:
        return
    first = questions.answered(args)
    yield first

    free = [name for name in operation.arguments if name not in given]
    argument = operation.arguments[name := dice.pick(free)]
    others: list[Answered] = []
    if "error" in first[1] or dice.below(2):
        return
    if dice.below(2) or not refusals:
        others = [twin for _, twin in twins_of(questions, first, name)]
    elif argument.boundaries and dice.below(2):
        edge = args | change(name, dice.pick(argument.boundaries), args)
        others = [questions.answered(edge)] if operation.cost(edge) <= SMALL else []
    elif argument.invalid:
        spoilt = args | change(name, dice.pick(list(argument.invalid.values())), args)
        others = [questions.answered(spoilt)]
    if others:
        yield dice.pick(others)
        yield first
