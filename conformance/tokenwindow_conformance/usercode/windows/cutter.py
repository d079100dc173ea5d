"""The user's code as one function from tokens to rows, once we know how to call it and read it."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, pairwise, repeat, starmap, takewhile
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


@dataclass(frozen=True)
class Ask:
    tokens: Any
    max_length: Any
    stride: Any = 1
    batch_size: Any = 1  # so that no loader drops a last batch
    rank: Any = 0
    world_size: Any = 1
    documents: list[Any] | None = None  # given in place of the tokens: real texts, or lists of IDs
    kept: frozenset[str] = frozenset()  # the roles, or SETTINGS, that keep the code's own defaults
    named: dict[str, Any] = field(default_factory=dict)  # values for parameters, by name
    seed: int | None = None


@dataclass
class Cutter:
    subject: Any
    call: Call
    methods: list[tuple[str, Call]]  # called on the new object; the last gives the rows
    form: DataForm
    arguments: Arguments
    copy: ProjectCopy
    probe: Ask = Ask([], 0)  # the one that it answered
    parts: list[Any] = field(default_factory=list)  # the keys of datasets in what it returns
    layout: Layout | None = None
    is_one_item: bool = False  # the result is two columns, not a collection of items
    is_repeated: bool = False  # each call of the method gives the next batch
    numbering: Numbering | None = None
    pieces: int = 1  # the documents that the tokens are given as, if it needs several to split
    pad: int | None = None  # the pad ID to give it, if not the usual one

    def calls(self) -> list[Call]:
        return [self.call, *(call for _, call in self.methods)]

    def meanings(self) -> list[Meaning]:
        return [meaning for call in self.calls() for meaning in call.meanings.values()]

    def defaults(self) -> dict[Meaning | None, Any]:
        """Those of its parameters, by their roles."""
        found = ((call, p) for call in self.calls() for p in call.parameters if not p.required)
        return {call.meanings.get(p.name): p.default for call, p in found}

    def start(self, ask: Ask, sweep: bool = True) -> tuple[Any, Callable[[], Any]]:
        """What the subject returned, and a function that gives what holds the rows."""
        if sweep:
            self.copy.sweep()
        if ask.seed is not None:
            # Ranks start alike only if the code seeds them. A random split must stay the same.
            seed_everything(ask.seed + (0 if self.parts[1:] else ask.rank))
        self.arguments.kept, self.arguments.named = ask.kept, ask.named
        self.arguments.begin(self._values(ask), self.meanings(), self.form.role)
        made = self.call(self.subject, self.arguments)
        steps = [partial(call, getattr(made, name), self.arguments) for name, call in self.methods]
        for step in steps[:-1]:
            step()

        def result() -> Any:
            whole = steps[-1]() if steps else made
            return fields_of(whole)[self.parts[0]] if self.parts else whole

        return made, result

    def batches(self, ask: Ask, limit: int) -> Iterator[Rows]:
        """The rows of each item in turn, perhaps without end."""
        made, result = self.start(ask)
        if not self.layout:
            list(islice(items_of(dataset_of(result()), limit), limit))
            raise Unsupported("it raised an error on every probe, so its rows cannot be read")
        if self.is_one_item:
            items = each_call(result) if self.is_repeated else iter([result()])
        else:
            items = items_of(dataset_of(result()), limit)
        restore = None
        for item in items:
            restore = restore or self.restorer(ask, made, item)
            inputs, targets = self.layout.rows(item)
            yield restore(inputs), restore(targets)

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
                raise Unreadable(
                    f"it was stopped after {limit} rows, far more than there are tokens"
                )
        return inputs, targets

    def restorer(self, ask: Ask, made: Any, item: Any) -> Callable[[list[Any]], list[Any]]:
        """From rows of the code's own numbers, if it numbers the text for itself, to IDs."""
        if not self.form.is_renumbered or ask.documents:
            return lambda rows: rows
        units = self.form.units(ask.tokens)
        text, holders = [units[token] for token in ask.tokens], [made, dataset_of(made), item]
        numbers = self.numbering(text, holders) if self.numbering else {}
        table: dict[Any, int] = {unit: token for token, unit in units.items()}
        return restorer(table | {number: table[unit] for unit, number in numbers.items()})

    def _values(self, ask: Ask) -> dict[str, Callable[[], Any]]:
        tokens, Tokenizer.separator = ask.tokens, END_OF_TEXT

        def overlap() -> Any:
            if {type(ask.max_length), type(ask.stride)} != {int} or ask.stride > ask.max_length:
                raise Unsupported("an overlap cannot stand for this stride")
            return ask.max_length - ask.stride

        def vocabulary() -> dict[str, int]:
            alphabet = self.form.alphabet or "decimal"
            text = replace(self.form, alphabet=alphabet).contents(ask.documents or [tokens])[0]
            units = text.split() if alphabet in ("words", "decimal") else text
            return {unit: number for number, unit in enumerate(sorted(set(units)))}

        def seed() -> int:
            return random.randrange(2**31) if ask.seed is None else ask.seed

        return {
            "data": lambda: self.form.data(*ask.documents or in_pieces(tokens, self.pieces)),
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
            "separator": lambda: END_OF_TEXT,
            # Code that joins documents often has one ID for padding and for their ends.
            "pad_id": lambda: self.pad or (END_OF_TEXT if self.form.role == "documents" else PAD),
            "ignore_index": lambda: -100,
            "seed": seed,
            "generator": lambda: __import__("numpy").random.default_rng(seed()),
            "tokenizer": Tokenizer,
            "encode": lambda: Tokenizer().encode,
        }


def each_call(next_batch: Callable[[], Any]) -> Iterator[Any]:
    """Such a method may end an epoch by returning None, or by raising StopIteration."""
    return takewhile(lambda batch: batch is not None, starmap(next_batch, repeat(())))


def in_pieces(tokens: Any, pieces: int) -> list[Any]:
    if pieces == 1:
        return [tokens]  # which need not be a list
    edges = [len(tokens) * n // pieces for n in range(pieces + 1)]
    return [tokens[start:stop] for start, stop in pairwise(edges)]


def seed_everything(seed: int) -> None:
    """So that random rows, and with them the verdict, are the same on every run."""
    random.seed(seed)
    with suppress(KeyError):
        sys.modules["numpy"].random.seed(seed)
    with suppress(KeyError):
        sys.modules["torch"].default_generator.manual_seed(seed)
