"""Putting the same questions about a user's text to one port, or to two."""

from collections.abc import Iterator
from dataclasses import dataclass

from tokenwindow import Tokenizer
from tokenwindow_reference.tables import ENCODINGS

from ..cases.draft import Cases, Draft
from ..fixtures.case import Case
from ..fixtures.users_texts import Text
from ..protocol.messages import UNSUPPORTED
from ..protocol.operations import OPERATIONS
from .questions import ASKED, Sizes, batch_cases, collate_cases, window_cases
from .tokenized import Tokenized
from .witness import Reply, Witness


@dataclass(eq=False)
class Exchange:
    case: Case
    replies: list[Reply]  # one for each port
    readings: list[Tokenized]  # the text as the first port's IDs, and as the last one's

    @property
    def is_offered(self) -> bool:
        return all(reply.error != UNSUPPORTED for reply in self.replies)


def shared_ops(witnesses: list[Witness]) -> list[str]:
    return [
        op
        for op in ASKED
        if all(op in witness.greeting.ops for witness in witnesses)
        and (all(w.encoding for w in witnesses) or not OPERATIONS[op].takes_encoding)
    ]


def gaps(witnesses: list[Witness], exchanges: list[Exchange]) -> list[str]:
    """Says so if the ports cut windows, but were asked for none."""
    asked = any(exchange.case.op in ("windows", "window") for exchange in exchanges)
    if asked or "windows" not in shared_ops(witnesses):
        return []
    return ["no windows were asked for: give a longer text, or a smaller --max-length"]


def interview(
    witnesses: list[Witness], text: Text, sizes: Sizes, encoding: str | None
) -> Iterator[Exchange]:
    """Later stages start from one list of IDs for all, so that each stage is seen by itself."""
    ops, first = shared_ops(witnesses), witnesses[0]

    def ask(case: Case) -> list[Reply]:
        return [witness.ask(case.op, case.args) for witness in witnesses]

    draft = Draft("encode", f"texts/{text.name}", encoding=first.encoding, special=first.special)
    encode = draft("encode", "E1", "Every ID of the text.", text=text.content)
    replies = ask(encode) if "encode" in ops else []
    readings = [
        Tokenized(text, reply.tokens, witness.encoding, witness)
        for witness, reply in zip(witnesses, replies, strict=False)
        if reply.tokens is not None
    ]
    if not readings:
        ours = Tokenizer(encoding if encoding in ENCODINGS else "gpt2")
        readings = [Tokenized(text, ours.encode(text.content), ours.encoding)]
    readings = [readings[0], readings[-1]]
    if replies:
        yield Exchange(encode, replies, readings)
    for case in _other_cases(witnesses, readings[0], sizes, ops):
        if case.op in ops:
            yield Exchange(case, ask(case), readings)


def _other_cases(
    witnesses: list[Witness], reading: Tokenized, sizes: Sizes, ops: list[str]
) -> Cases:
    text, tokens, encoding = reading.text, reading.tokens, witnesses[0].encoding
    prefix = f"texts/{text.name}"
    yield Draft("read", prefix)("read", "R1", "The file's text.", hex=text.data.hex())
    # To another encoding these IDs would mean other things.
    if all(witness.encoding == reading.encoding for witness in witnesses):
        op = "decode" if "decode" in ops else "roundtrip"
        why = "What the text's IDs give back."
        yield Draft(op, prefix)(op, "D1", why, tokens=tokens, encoding=encoding)
    if not tokens:
        return

    largest = min(witness.greeting.max_id for witness in witnesses)
    tokens = [token % (largest + 1) for token in tokens]
    fixed = next((witness for witness in witnesses if witness.greeting.stride), witnesses[0])
    for length, stride in dict.fromkeys((n, fixed.stride(n, s)) for n, s in sizes.settings):
        place = f"{prefix}/l{length}-s{stride}"
        yield from window_cases(place, tokens, length, stride, ops)
        source = {"text": text.content, "encoding": encoding}
        yield from batch_cases(place, tokens, length, stride, source, sizes)
    yield from collate_cases(prefix, tokens, sizes.batch_size)
