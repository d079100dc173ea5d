"""What an earlier snapshot holds that a new one would replace or drop."""

from collections.abc import Iterator
from dataclasses import replace

from ..fixtures.case import Case
from ..fixtures.read import Suite
from ..protocol.messages import same
from ..terminal import counted
from .interview import Exchange
from .parting import differs, parting, tally
from .witness import Reply

ANY_NAME = {"encoding": None}  # a tokenizer that was given a new name is still compared


def changes(earlier: Suite, cases: list[Case], exchanges: list[Exchange]) -> Iterator[str]:
    def earlier_name(token: object) -> str | None:
        names = earlier.token_names([token])
        return names[0] if names else None

    now = {exchange.case.id: exchange for exchange in exchanges}
    pairs, asked_otherwise, dropped = [], [], []
    for case in cases:
        if not (exchange := now.get(case.id)):
            dropped.append(case.id)
        elif same(case.args | ANY_NAME, exchange.case.args | ANY_NAME):
            pairs.append(replace(exchange, replies=[Reply(case.expected), *exchange.replies]))
        else:
            asked_otherwise.append(case.id)
    changed = list(filter(differs, pairs))
    for op in dict.fromkeys(exchange.case.op for exchange in changed):
        first = next(exchange for exchange in changed if exchange.case.op == op)
        now_name = first.readings[0].name_of if first.readings[0].has_names else earlier_name
        yield from parting(first, ["was", "now"], [earlier_name, now_name])
    if changed:
        yield from tally(pairs)
    for ids, how in (
        (asked_otherwise, "now asked of another text, other IDs or another setting"),
        (dropped, "no longer recorded"),
    ):
        if ids:
            yield f"{how}: {counted(len(ids), 'case')}, such as {ids[0]}"
