"""`diff PORT PORT`: two ports' answers about the same texts."""

from collections.abc import Iterator, Sequence

from ..errors import CannotRun
from ..fixtures.users_texts import Text
from ..ports.port import Port
from ..protocol.operations import STAGES
from . import own_batches
from .asking import RunningPort, agree_on_tokenizer, started
from .questions import ASKED, Answered, Sizes, ask_about, gaps, shared_ops
from .report import difference_lines, tally


def diff_ports(
    ports: Sequence[Port], texts: list[Text], sizes: Sizes, encoding: str | None, timeout: float
) -> tuple[bool, list[str]]:
    """Whether the two differ, and the report."""
    if not any(text.content for text in texts):
        raise CannotRun("nothing to compare: every text is empty")
    with started(ports[0], timeout) as first, started(ports[1], timeout) as second:
        both = [first, second]
        if first.name == second.name:
            first.name, second.name = f"{first.name} (first)", f"{second.name} (second)"
        names = [first.name, second.name]
        agree_on_tokenizer(both, encoding)
        asked = [each for text in texts for each in ask_about(text, both, sizes, encoding)]
        compared = sorted(filter(_is_comparable, asked), key=_stage)
        if changed := next((each for each in compared if each.differs), None):
            legends = [side.legend for side in changed.tokenized]
            if first.encoding == second.encoding:  # then either one's names serve for both
                legends = [legends[0] or legends[1]] * 2
            lines = difference_lines(changed, names, [legend.name_of for legend in legends])
            notes: list[str] = []
        else:
            _refuse_empty_agreement(both, asked, compared)
            plan = own_batches.planned(texts, sizes, encoding)
            lines, notes = _own_batches(ports, names, plan, timeout)
        title = f"{first.name} and {second.name} {'differ' if lines else 'are the same'}"
        return bool(lines), [title, *lines, *tally(compared), *notes, *_notes(both, asked)]


def _own_batches(
    ports: Sequence[Port], names: list[str], plan: own_batches.Runs, timeout: float
) -> tuple[list[str], list[str]]:
    left, right = (own_batches.recorded(port, plan, timeout) for port in ports)
    if bool(left) != bool(right):
        name = names[0 if left else 1]
        return [], [f"not compared: the own tokenizer, text handling and defaults of {name}"]
    return own_batches.differences(left, right, names), list(own_batches.coverage(left))


def _is_comparable(asked: Answered) -> bool:
    return asked.is_offered and not all(reply.error for reply in asked.replies)


def _stage(asked: Answered) -> int:
    return list(STAGES).index(asked.case.stage)


def _refuse_empty_agreement(
    ports: list[RunningPort], asked: list[Answered], compared: list[Answered]
) -> None:
    for each in asked:
        failures = [reply for reply in each.replies if reply.error != "too_short"]
        if each.is_offered and each not in compared and failures:
            cause = failures[0].message or failures[0].error
            raise CannotRun(f"both ports failed on {each.case.id}: {cause}")
    if not compared:
        offers = [f"{p.name} declares {', '.join(p.greeting.ops[:8]) or 'nothing'}" for p in ports]
        raise CannotRun(
            f"nothing to compare: no question was answered by both ({'; '.join(offers)})"
        )


def _notes(ports: list[RunningPort], asked: list[Answered]) -> Iterator[str]:
    ops = shared_ops(ports)
    for port in ports:
        if alone := [op for op in ASKED if op in port.greeting.ops and op not in ops]:
            yield f"not compared, as only {port.name} offers them: {', '.join(alone)}"
    if left_out := [each.case.id for each in asked if not _is_comparable(each)]:
        yield f"not compared, for want of an answer: {len(left_out):,}, such as {left_out[0]}"
    if "encode" in ops and ports[0].encoding != ports[1].encoding:
        yield "they share no encoding: " + "; ".join(f"{p.name} used {p.encoding}" for p in ports)
    if len({port.greeting.stride for port in ports} - {None}) > 1:
        strides = [f"{port.name} has {port.greeting.stride}" for port in ports]
        yield f"each used its own fixed stride: {'; '.join(strides)}"
    yield from gaps(ports, asked)
