"""Asking a port about a user's text, with no right answers to hold it to."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from tokenwindow_reference.tables import ENCODINGS

from ..errors import CannotRun
from ..fixtures.users_texts import Text
from ..legend import Legend
from ..ports.connection import Connection
from ..ports.port import Port
from ..ports.replies import Breakdown
from ..protocol.messages import Json, to_json
from ..protocol.operations import OPERATIONS

LARGEST_REPLY = 10_000_000  # bytes, beyond the request's own size


@dataclass(frozen=True)
class Reply:
    answer: Json  # as a fixture holds it
    message: str = ""

    @property
    def error(self) -> str | None:
        return self.answer.get("error")

    @property
    def result(self) -> Json:
        return dict(self.answer.get("result", {}))

    @property
    def tokens(self) -> list[int] | None:
        tokens = self.result.get("tokens")
        return tokens if isinstance(tokens, list) and set(map(type, tokens)) <= {int} else None


class RunningPort:
    def __init__(self, port: Port, connection: Connection) -> None:
        self.greeting, self._connection = connection.greeting, connection
        self.name = port.name or self.greeting.name
        self.encoding: str | None = None
        self.special = "allow" if "allow" in self.greeting.special else self.greeting.special[0]

    def stride(self, length: int, wanted: int) -> int:
        """The stride that this port will use, which is the wanted one unless its own is fixed."""
        fixed = self.greeting.stride
        return length + (fixed == "length+1") if isinstance(fixed, str) else fixed or wanted

    def send(self, op: str, args: Json) -> Reply:
        try:
            return Reply(*self._connection.ask(op, args, LARGEST_REPLY + len(to_json(args))))
        except Breakdown as error:
            raise CannotRun(f"{self.name} broke down on {op}: {error}") from None

    def ask(self, op: str, args: Json) -> Reply:
        """Asks in the port's own terms: its name for its tokenizer, its mode and its stride."""
        own = {"encoding": self.encoding, "special": self.special}
        args = args | {key: value for key, value in own.items() if key in args}
        if "stride" in args:
            args["stride"] = self.stride(args["max_length"], args["stride"])
        if (reply := self.send(op, args)).error:
            return reply
        # Keys beyond the protocol's, such as a timing, are no part of an answer.
        given, wanted = reply.result, OPERATIONS[op].result
        if result := {key: given[key] for key in wanted if key in given}:
            return Reply({"result": result})
        raise CannotRun(f"{self.name} answered {op} without {' or '.join(wanted)}")


@contextmanager
def started(port: Port, timeout: float) -> Iterator[RunningPort]:
    with replace(port, is_judged=False).connect(timeout) as connection:
        yield RunningPort(port, connection)


def agree_on_tokenizer(ports: list[RunningPort], wanted: str | None) -> None:
    """Chooses an encoding and a mode that all declare. Failing that, each keeps its own."""
    shared = set.intersection(*(set(port.greeting.encodings) for port in ports))
    modes = [m for m in ("allow", "ordinary") if all(m in p.greeting.special for p in ports)]
    for port in ports:
        declared = port.greeting.encodings
        if wanted and declared and wanted not in declared:
            raise CannotRun(f"{port.name} declares {', '.join(declared)}, but not {wanted}")
        if choices := [name for name in declared if name in shared] or declared:
            port.encoding = wanted or ("gpt2" if "gpt2" in choices else choices[0])
        port.special = modes[0] if modes else port.special


@dataclass(eq=False)
class Tokenized:
    """A text with its IDs, which can name a token and find it in the text."""

    text: Text
    tokens: list[int]
    encoding: str | None
    port: RunningPort | None = None  # None where the IDs are ours

    @cached_property
    def known(self) -> Legend:
        """One of our encodings, if these IDs spell the text in it: a port can give any name."""
        ours = Legend.of_encoding(self.encoding if self.encoding in ENCODINGS else "gpt2")
        return ours if ours and ours.decode(self.tokens) == self.text.content else Legend()

    @cached_property
    def legend(self) -> Legend:
        if self.known or not self.port or "decode" not in self.port.greeting.ops:
            return self.known
        return Legend.of_names(self._decoded)

    def offset_of(self, position: int) -> int:
        """Where in the text the token at this position starts, or the word that holds it."""
        if self.known:
            return len(self.known.decode(self.tokens[:position]))
        # A tokenizer may drop or change characters, so only its own counts can place a token.
        cuts = [match.start() for match in re.finditer(r"^|(?<=\S) ", self.text.content, re.M)]
        return cuts[max(0, bisect_right(cuts, position, key=self._count_up_to) - 1)]

    def _decoded(self, token: int) -> str | None:
        assert self.port
        name = self.port.ask("decode", {"tokens": [token], "encoding": None}).result.get("text")
        return name if isinstance(name, str) else None

    def _count_up_to(self, end: int) -> int:
        assert self.port
        args = {"text": self.text.content[:end], "encoding": None, "special": None}
        return len(self.port.ask("encode", args).tokens or [])
