"""The user's code as one function from tokens to rows, once we know how to call it and read it."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from typing import Any

from ..calls.calling import Call
from ..calls.data_forms import DataForm
from ..calls.numbering import Numbering, restorer
from ..calls.shapes import Layout, Rows, dataset_of, fields_of, items_of
from ..harness.arguments import Arguments
from ..harness.failures import Unreadable, Unsupported
from ..harness.roles import Meaning
from ..harness.stand_ins import END_OF_TEXT, PAD, Tokenizer
from ..sandbox.project_copy import ProjectCopy


class TooMany(Unreadable):
    pass


@dataclass(frozen=True)
class Ask:
    tokens: Any
    max_length: Any
    stride: Any = 1
    batch_size: Any = 1  # so that no loader drops a last batch
    rank: Any = 0
    world_size: Any = 1


@dataclass
class Cutter:
    subject: Any
    call: Call
    methods: list[tuple[str, Call]]  # called on the new object; the last gives the rows
    form: DataForm
    arguments: Arguments
    copy: ProjectCopy
    probe: Ask = Ask([], 0)  # the one that it answered
    part: Any = None  # the key of the dataset, in a result that holds other things too
    layout: Layout | None = None
    is_one_item: bool = False  # the result is two columns, not a collection of items
    is_repeated: bool = False  # each call of the method gives the next batch
    numbering: Numbering | None = None
    separator: str | None = None  # the code adds one "before" or "after" the text

    def calls(self) -> list[Call]:
        return [self.call, *(call for _, call in self.methods)]

    def meanings(self) -> list[Meaning]:
        return [meaning for call in self.calls() for meaning in call.meanings.values()]

    def start(self, ask: Ask) -> tuple[Any, Callable[[], Any]]:
        """What the subject returned, and a function that gives what holds the rows."""
        tokens, Tokenizer.separator = ask.tokens, END_OF_TEXT
        if self.separator:  # with one of our tokens as the separator, its stream is our tokens
            if not isinstance(tokens, list) or len(tokens) < 2:
                raise Unsupported("the code adds a separator, so it never has so few tokens")
            tokens = list(tokens)
            Tokenizer.separator = tokens.pop(0 if self.separator == "before" else -1)
        self.copy.sweep()
        self.arguments.begin(self._values(ask, tokens), self.meanings(), self.form.role)
        made = self.call(self.subject, self.arguments)
        steps = [partial(call, getattr(made, name), self.arguments) for name, call in self.methods]
        for step in steps[:-1]:
            step()
        return made, steps[-1] if steps else lambda: made

    def holder(self, result: Any) -> Any:
        return dataset_of(result if self.part is None else fields_of(result)[self.part])

    def batches(self, ask: Ask, limit: int) -> Iterator[Rows]:
        """The rows of each item in turn, perhaps without end."""
        made, result = self.start(ask)
        if not self.layout:
            list(islice(items_of(self.holder(result()), limit), limit))
            raise Unsupported("it raised an error on every probe, so its rows cannot be read")
        if self.is_one_item:
            items = (result() for _ in (count() if self.is_repeated else [0]))
        else:
            items = (item for item in items_of(self.holder(result()), limit))
        restore = None
        for item in items:
            inputs, targets = self.layout.rows(item)
            if self.form.is_renumbered:
                restore = restore or restorer(
                    self.table(ask.tokens, [made, dataset_of(made), item])
                )
                inputs, targets = restore(inputs), restore(targets)
            yield inputs, targets

    def rows(self, ask: Ask, enough: int | None = None) -> Rows:
        """All of the rows, or the first that make up `enough`."""
        limit = 2 * (len(ask.tokens) if isinstance(ask.tokens, list) else 0) + 100
        inputs, targets = [], []
        for number, batch in enumerate(self.batches(ask, enough or limit)):
            inputs += batch[0]
            targets += batch[1]
            if enough and max(len(inputs), number) >= enough:
                break
            if not enough and number >= limit:
                raise TooMany(f"it was stopped after {limit} rows, far more than there are tokens")
        return inputs, targets

    def table(self, ids: list[int], made: Any) -> dict[Any, int]:
        """The ID behind each unit of the text, and behind each of the code's numbers for one."""
        units = self.form.units(ids)
        numbers = self.numbering([units[token] for token in ids], made) if self.numbering else {}
        table: dict[Any, int] = {unit: token for token, unit in units.items()}
        return table | {number: table[unit] for unit, number in numbers.items()}

    def _values(self, ask: Ask, tokens: Any) -> dict[str, Callable[[], Any]]:
        def overlap() -> Any:
            if {type(ask.max_length), type(ask.stride)} != {int} or ask.stride > ask.max_length:
                raise Unsupported("an overlap cannot stand for this stride")
            return ask.max_length - ask.stride

        def vocabulary() -> dict[str, int]:
            self.form.data(tokens)  # which refuses what is not an ID
            return {unit: n for n, unit in enumerate(sorted(self.form.units(tokens).values()))}

        values: dict[str, Callable[[], Any]] = {
            "data": lambda: self.form.data(tokens),
            "length": lambda: ask.max_length,
            "length+1": lambda: ask.max_length + 1,
            "stride": lambda: ask.stride,
            "overlap": overlap,
            "batch_size": lambda: ask.batch_size,
            "rank": lambda: ask.rank,
            "world_size": lambda: ask.world_size,
            "vocabulary": vocabulary,
            "alphabet": lambda: list(vocabulary()),
            "vocab_size": lambda: max([PAD, *tokens]) + 1,
            "token_count": lambda: len(tokens),
            "separator": lambda: Tokenizer.separator,
            # Code that joins documents often has one ID for padding and for their ends.
            "pad_id": lambda: Tokenizer.separator if self.form.role == "documents" else PAD,
            "ignore_index": lambda: -100,
            "seed": lambda: random.randrange(2**31),
            "generator": lambda: __import__("numpy").random.default_rng(random.randrange(2**31)),
            "tokenizer": Tokenizer,
            "encode": lambda: Tokenizer().encode,
        }
        return values
