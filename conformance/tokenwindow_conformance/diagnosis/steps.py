"""Where a port's batches of rows start in the text, for the operations that deal them out."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..fixtures.case import Case
from ..protocol.messages import Json
from .symptom import Symptom

STARTS_LISTED = 6
OTHER_STRETCHES = "some steps train on another stretch of the text than they should"


def symptoms(case: Case, result: Json) -> list[Symptom]:
    args = case.args
    if case.op not in ("blocks", "convention") or len(set(args["tokens"])) < len(args["tokens"]):
        return []
    with suppress(LookupError, TypeError):  # not slices of the text, or not batches at all
        wanted, found = (_starts(args["tokens"], r) for r in (case.expected["result"], result))
        if wanted != found and list(map(len, wanted)) == list(map(len, found)):
            return [
                Symptom("dealing", text, OTHER_STRETCHES) for text in _told(args, wanted, found)
            ]
    return []


def _starts(tokens: list[int], result: Json) -> list[list[int]]:
    places = {token: place for place, token in enumerate(tokens)}

    def start(row: list[Any]) -> int:
        place = places[row[0]]
        if row != tokens[place : place + len(row)]:
            raise LookupError
        return place

    return [list(map(start, batch)) for batch in result["inputs"]]


def _told(args: Json, wanted: list[list[int]], found: list[list[int]]) -> Iterator[str]:
    length, size, ranks, rank = (
        args[n] for n in ("max_length", "batch_size", "world_size", "rank")
    )
    amounts = {
        "0": 0,
        "1": 1,
        "max_length": length,
        "max_length + 1": length + 1,
        "batch_size": size,
        "batch_size x max_length": size * length,
        "batch_size x max_length + 1": size * length + 1,
        "world_size x max_length": ranks * length,
        "world_size x batch_size x max_length": ranks * size * length,
        "rank": rank,
        "rank x max_length": rank * length,
        "rank x batch_size": rank * size,
        "rank x batch_size x max_length": rank * size * length,
    }

    def named(amount: int) -> list[str]:
        return [name for name in amounts if amounts[name] == amount]

    step = next(at for at, batch in enumerate(found) if batch != wanted[at])
    right, got = wanted[step], found[step]
    if right[0] == got[0]:
        for name in named(got[1] - got[0]) * (got[1] != right[1]):
            yield f"a batch's rows start {name} tokens apart"
    elif not step:
        yield from (f"the first batch starts at token {name}" for name in named(got[0]))
    elif right == wanted[0]:
        yield from (f"after the last step, it starts again at token {n}" for n in named(got[0]))
    elif step == 1 and got != found[0]:
        moves = named(got[0] - found[0][0])
        yield from (f"the second batch starts {name} tokens after the first" for name in moves)
    shown = [", ".join(map(str, batch[:STARTS_LISTED])) for batch in (got, right)]
    yield f"the rows of batch {step + 1} start at tokens {shown[0]}, not {shown[1]}"
