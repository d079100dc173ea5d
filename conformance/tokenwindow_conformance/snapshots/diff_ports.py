"""`diff PORT PORT`: two ports' answers about the same texts."""

from collections.abc import Sequence

from ..errors import CannotRun
from ..fixtures.users_texts import Text
from ..ports.port import Port
from ..protocol.operations import STAGES
from .interview import Exchange, gaps, interview, shared_ops
from .parting import differs, parting, tally
from .questions import ASKED, Sizes
from .witness import Witness, agree_on_tokenizer, connected


def diff_ports(
    ports: Sequence[Port], texts: list[Text], sizes: Sizes, encoding: str | None, timeout: float
) -> tuple[bool, list[str]]:
    """Whether the two differ, and the report."""
    if not any(text.content for text in texts):
        raise CannotRun("nothing to compare: every text is empty")
    with connected(ports[0], timeout) as first, connected(ports[1], timeout) as second:
        witnesses = [first, second]
        if first.name == second.name:
            first.name, second.name = f"{first.name} (first)", f"{second.name} (second)"
        agree_on_tokenizer(witnesses, encoding)
        asked = [each for text in texts for each in interview(witnesses, text, sizes, encoding)]
        compared = sorted(filter(_is_comparable, asked), key=_stage)
        changed = next(filter(differs, compared), None)
        if not changed:
            _refuse_empty_agreement(witnesses, asked, compared)
        lines = [f"{first.name} and {second.name} {'differ' if changed else 'are the same'}"]
        if changed:
            readings = changed.readings
            if first.encoding == second.encoding:  # then either one's names serve for both
                readings = [next((r for r in readings if r.has_names), readings[0])] * 2
            namers = [reading.name_of for reading in readings]
            lines += parting(changed, [first.name, second.name], namers)
        return bool(changed), lines + tally(compared) + _notes(witnesses, asked)


def _is_comparable(exchange: Exchange) -> bool:
    return exchange.is_offered and not all(reply.error for reply in exchange.replies)


def _stage(exchange: Exchange) -> int:
    return list(STAGES).index(exchange.case.stage)


def _refuse_empty_agreement(
    witnesses: list[Witness], asked: list[Exchange], compared: list[Exchange]
) -> None:
    for exchange in asked:
        failures = [reply for reply in exchange.replies if reply.error != "too_short"]
        if exchange.is_offered and exchange not in compared and failures:
            cause = failures[0].message or failures[0].error
            raise CannotRun(f"both ports failed on {exchange.case.id}: {cause}")
    if not compared:
        offers = "; ".join(
            f"{w.name} declares {', '.join(w.greeting.ops[:8]) or 'nothing'}" for w in witnesses
        )
        raise CannotRun(f"nothing to compare: no question was answered by both ports ({offers})")


def _notes(witnesses: list[Witness], asked: list[Exchange]) -> list[str]:
    ops, notes = shared_ops(witnesses), []
    for witness in witnesses:
        if alone := [op for op in ASKED if op in witness.greeting.ops and op not in ops]:
            notes.append(f"not compared, as only {witness.name} offers them: {', '.join(alone)}")
    if left_out := [exchange.case.id for exchange in asked if not _is_comparable(exchange)]:
        notes.append(
            f"not compared, for want of an answer: {len(left_out):,}, such as {left_out[0]}"
        )
    if "encode" in ops and witnesses[0].encoding != witnesses[1].encoding:
        notes.append(
            "they share no encoding: " + "; ".join(f"{w.name} used {w.encoding}" for w in witnesses)
        )
    if len({witness.greeting.stride for witness in witnesses} - {None}) > 1:
        strides = [f"{witness.name} has {witness.greeting.stride}" for witness in witnesses]
        notes.append(f"each used its own fixed stride: {'; '.join(strides)}")
    return notes + gaps(witnesses, asked)
