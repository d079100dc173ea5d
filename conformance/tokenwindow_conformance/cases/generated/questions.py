"""What the generators share: building requests of one operation, and naming their cases."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from hashlib import sha256
from zlib import crc32

import tokenwindow_reference as reference

from ...fixtures.case import Case
from ...fixtures.third_party import require_vocabulary
from ...ports.python_calls import answer
from ...protocol.arguments.argument import Dice, Size, Text
from ...protocol.messages import Json, to_json
from ...protocol.operations import OPERATIONS
from .covering import Classes, covering

SMALL = 12_000  # the cost of a request that is not about size
Answered = tuple[Json, Json]  # arguments, and the reference's answer to them


class Questions:
    def __init__(self, op: str, answer: Callable[[Json], Json] | None = None) -> None:
        self.op, self.operation = op, OPERATIONS[op]
        self.answer = answer or self._reference_answer
        self._times: Counter[str] = Counter()

    def dice(self, purpose: str) -> Dice:
        """Each purpose has its own, so that a change to one leaves the others' cases alone."""
        return Dice(crc32(f"{self.op} {purpose}".encode()))

    def _reference_answer(self, args: Json) -> Json:
        if isinstance(encoding := args.get("encoding"), str):
            require_vocabulary(encoding)
        return answer(reference, self.op, args)

    def answered(self, args: Json) -> Answered:
        return args, self.answer(args)

    def if_valid(self, args: Json, budget: int = SMALL) -> Answered | None:
        if self.operation.cost(args) > budget:
            return None
        return (args, expected) if "result" in (expected := self.answer(args)) else None

    @cached_property
    def varied(self) -> dict[str, list[str]]:
        """The options that have more than one class."""
        options = self.operation.options
        return {name: list(option) for name, option in options.items() if len(option) > 1}

    @cached_property
    def sizes(self) -> list[str]:
        return [name for name, each in self.operation.options.items() if isinstance(each, Size)]

    @cached_property
    def texts(self) -> list[str]:
        return [name for name, each in self.operation.options.items() if isinstance(each, Text)]

    @cached_property
    def singles(self) -> Classes:
        """The classes that make a request hold one row, entry or file."""
        options, sent = self.operation.options, self.operation.arguments
        return {name: "one" for name in self.sizes if "one" in options[name] and name not in sent}

    @cached_property
    def settings(self) -> dict[str, list[str]]:
        """Those of them that cannot leave a request with nothing to work on."""
        return {
            name: classes
            for name, classes in self.varied.items()
            if name in self.operation.arguments or name not in self.sizes
        }

    @cached_property
    def combinations(self) -> list[tuple[Classes, Answered]]:
        """Valid requests in which every three classes meet."""
        dice = self.dice("combinations")
        if not self.plainest:
            return []
        build = self.operation.build
        return list(
            covering(self.varied, self.telling, lambda row: self.if_valid(build(row, dice)), dice)
        )

    @cached_property
    def telling(self) -> dict[str, list[str]]:
        """The classes less sizes of none or one, at which most mistakes give the right answer."""
        return {
            name: [c for c in classes if name not in self.sizes or c not in ("none", "one")]
            for name, classes in self.varied.items()
        }

    def is_telling(self, row: Classes) -> bool:
        return all(each in self.telling[name] for name, each in row.items())

    def plainness(self, row: Classes) -> int:
        """How many options are at their default, or at a size that hides mistakes."""
        hiding = [name for name in row if row[name] not in self.telling[name]]
        unset = [n for n in row if n not in self.sizes and row[n] == self.varied[n][0]]
        return len(hiding) + len(unset)

    def with_every_class(self, dice: Dice) -> list[Json]:
        """A few short valid requests, which between them have each class of each setting."""
        rows = dice.shuffled(self.combinations)
        rows = sorted(rows, key=lambda row: len(to_json(row[1][0])) // 200)
        sent = self.operation.arguments
        wanted = {
            (name, each)
            for classes, _ in rows
            for name, each in classes.items()
            if name in sent or each not in self.telling[name]
        }
        chosen: list[Json] = []
        while wanted or not chosen:
            classes, (args, _) = max(rows, key=lambda row: len(wanted & row[0].items()))
            wanted -= classes.items()
            chosen.append(args)
        return chosen

    @cached_property
    def plainest(self) -> Answered | None:
        """None if even this is costly, and then the operation has only its named cases."""
        return self.if_valid(self.operation.build({}, self.dice("plainest")))

    def case(self, kind: str, why: str, answered: Answered, name: str = "", rule: str = "") -> Case:
        """Without a name, the ID is a digest of the request, and so never means another one."""
        args, expected = answered
        if not name:
            request = kind + to_json(args)
            self._times[request] += 1
            name = sha256(f"{self._times[request]} {request}".encode()).hexdigest()[:8]
        path = f"{self.op}/{kind}/{name}".replace("_", "-")
        return Case(path, rule or self.operation.rule, why, self.op, args, expected)
