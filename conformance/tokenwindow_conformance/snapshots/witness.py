"""A port whose answers are taken as they come, with no right answer to hold them to."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..errors import CannotRun
from ..ports.connection import Connection
from ..ports.port import Port
from ..ports.replies import Breakdown
from ..protocol.messages import Json, to_json
from ..protocol.operations import OPERATIONS

LARGEST_WINDOWS = 10_000_000  # bytes of reply that a request may cause, beyond its own size


@dataclass(frozen=True)
class Reply:
    answer: Json  # as a fixture holds it
    message: str = ""

    @property
    def error(self) -> str | None:
        return self.answer.get("error")

    @property
    def tokens(self) -> list[int] | None:
        tokens = self.answer.get("result", {}).get("tokens")
        return tokens if isinstance(tokens, list) and set(map(type, tokens)) <= {int} else None


class Witness:
    def __init__(self, port: Port, connection: Connection) -> None:
        self.greeting = connection.greeting
        self.name = port.name or self.greeting.name
        self.encoding: str | None = None
        self.special = "allow" if "allow" in self.greeting.special else self.greeting.special[0]
        self._connection = connection

    def stride(self, length: int, wanted: int) -> int:
        """The stride that this port will use, which is the wanted one unless its own is fixed."""
        fixed = self.greeting.stride
        if isinstance(fixed, str):
            return length + (fixed == "length+1")
        return fixed or wanted

    def ask(self, op: str, args: Json) -> Reply:
        """Asks in the port's own terms: its name for its tokenizer, its mode and its stride."""
        own = {"encoding": self.encoding, "special": self.special}
        args = args | {key: value for key, value in own.items() if key in args}
        if "stride" in args:
            args["stride"] = self.stride(args["max_length"], args["stride"])
        try:
            answer, message = self._connection.ask(op, args, LARGEST_WINDOWS + len(to_json(args)))
        except Breakdown as error:
            raise CannotRun(f"{self.name} broke down on {op}: {error}") from None
        if "error" in answer:
            return Reply(answer, message)
        # Keys beyond the protocol's, such as a timing, are no part of an answer.
        given, wanted = answer["result"], OPERATIONS[op].result
        if result := {key: given[key] for key in wanted if key in given}:
            return Reply({"result": result})
        raise CannotRun(f"{self.name} answered {op} without {' or '.join(wanted)}")


@contextmanager
def connected(port: Port, timeout: float) -> Iterator[Witness]:
    with port.connect(timeout) as connection:
        yield Witness(port, connection)


def agree_on_tokenizer(witnesses: list[Witness], wanted: str | None) -> None:
    """Chooses an encoding and a mode that all declare. Failing that, each keeps its own."""
    shared = set.intersection(*(set(witness.greeting.encodings) for witness in witnesses))
    modes = [m for m in ("allow", "ordinary") if all(m in w.greeting.special for w in witnesses)]
    for witness in witnesses:
        declared = witness.greeting.encodings
        if wanted and declared and wanted not in declared:
            raise CannotRun(f"{witness.name} declares {', '.join(declared)}, but not {wanted}")
        choices = [name for name in declared if name in shared] or declared
        if choices:
            witness.encoding = wanted or ("gpt2" if "gpt2" in choices else choices[0])
        witness.special = modes[0] if modes else witness.special
