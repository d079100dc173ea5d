"""The questions of `emit --text`, and those that only a port of unknown rules needs besides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tokenwindow import Tokenizer
from tokenwindow_reference.tables import CONVENTIONS, ENCODINGS

from ..cases import texts
from ..cases.draft import Cases, Draft
from ..cases.texts import MAX_LISTED_IDS
from ..fixtures.case import Case
from ..fixtures.users_texts import Text
from ..protocol.messages import UNSUPPORTED, same
from ..protocol.operations import OPERATIONS
from .asking import Reply, RunningPort, Tokenized

ASKED = ["read", "encode", "decode", "roundtrip", "windows", "window", "rows"]
ASKED += ["batches", "pipeline", "blocks", "collate"]


@dataclass(frozen=True)
class Sizes:
    settings: list[texts.Setting]
    batch_size: int
    seed: int


@dataclass(eq=False)
class Answered:
    case: Case
    replies: list[Reply]  # one for each port
    tokenized: list[Tokenized]  # the text as the first port's IDs, and as the last one's

    @property
    def is_offered(self) -> bool:
        return all(reply.error != UNSUPPORTED for reply in self.replies)

    @property
    def differs(self) -> bool:
        return not same(*(reply.answer for reply in self.replies))


def shared_ops(ports: list[RunningPort]) -> list[str]:
    ops = [op for op in ASKED if all(op in port.greeting.ops for port in ports)]
    return [op for op in ops if all(p.encoding for p in ports) or not OPERATIONS[op].takes_encoding]


def gaps(ports: list[RunningPort], asked: list[Answered]) -> list[str]:
    if "windows" not in shared_ops(ports) or {"windows", "window"} & {a.case.op for a in asked}:
        return []
    return ["no windows were asked for: give a longer text, or a smaller --max-length"]


def ask_about(
    text: Text, ports: list[RunningPort], sizes: Sizes, encoding: str | None
) -> Iterator[Answered]:
    """Later stages start from one list of IDs for all, so that each stage is seen by itself."""
    ops, first = shared_ops(ports), ports[0]
    draft = Draft("encode", f"texts/{text.name}", encoding=first.encoding, special=first.special)
    encode = draft("encode", "E1", "Every ID of the text.", text=text.content)
    replies = [port.ask("encode", encode.args) for port in ports if "encode" in ops]
    tokenized = [
        Tokenized(text, reply.tokens, port.encoding, port)
        for port, reply in zip(ports, replies, strict=False)
        if reply.tokens is not None
    ]
    if not tokenized:
        ours = Tokenizer(encoding if encoding in ENCODINGS else "gpt2")
        tokenized = [Tokenized(text, ours.encode(text.content, "allow"), ours.encoding)]
    sides = [tokenized[0], tokenized[-1]]
    if replies:
        yield Answered(encode, replies, sides)
    for case in _later_stages(ports, sides[0], sizes, ops):
        if case.op in ops:
            yield Answered(case, [port.ask(case.op, case.args) for port in ports], sides)


def _later_stages(ports: list[RunningPort], ids: Tokenized, sizes: Sizes, ops: list[str]) -> Cases:
    text, encoding, prefix = ids.text, ports[0].encoding, f"texts/{ids.text.name}"
    yield Draft("read", prefix)("read", "R1", "The file's text.", hex=text.data.hex())
    if all(port.encoding == ids.encoding for port in ports):  # or the IDs would mean other things
        op, why = "decode" if "decode" in ops else "roundtrip", "What the text's IDs give back."
        yield Draft(op, prefix)(op, "D1", why, tokens=ids.tokens, encoding=encoding)
    if not ids.tokens:
        return
    largest = min(port.greeting.max_id for port in ports)
    tokens = [token % (largest + 1) for token in ids.tokens]
    fixed = next((port for port in ports if port.greeting.stride), ports[0])
    for setting in dict.fromkeys((n, fixed.stride(n, s)) for n, s in sizes.settings):
        length, stride = setting
        place, count = f"{prefix}/l{length}-s{stride}", len(range(0, len(tokens) - length, stride))
        shape = {"tokens": tokens, "max_length": length, "stride": stride}
        yield from _listed(Draft("windows", place, **shape), tokens, *setting)
        for name, convention in {} if "windows" in ops else CONVENTIONS.items():
            rows = Draft("rows", f"{place}/{name}", **shape, **convention["options"])
            yield from _listed(rows, tokens, *setting)
        if count and ("windows" not in ops or count * length > MAX_LISTED_IDS):
            samples = texts.sample_cases(text.name, "", len(tokens), setting)
            yield from (replace(case, args=case.args | shape) for case in samples)
        if 0 < count <= MAX_LISTED_IDS:
            orders = texts.batch_cases(place, count, sizes.batch_size, sizes.seed)
            yield from orders
            if count * length <= MAX_LISTED_IDS:
                whole = {"text": text.content, "encoding": encoding, "max_length": length}
                yield from _in_one_call(Draft("pipeline", place, **whole, stride=stride), orders)
        yield from _blocks(place, tokens, length, sizes.batch_size)
    yield from _collated(prefix, tokens, sizes.batch_size)


def _listed(draft: Draft, tokens: list[int], length: int, stride: int) -> Cases:
    if len(tokens) > length:
        most = max(1, MAX_LISTED_IDS // length) * stride + length
        why = "Every window and target of the text, or of a long one's start."
        yield draft("windows", "W2", why, tokens=tokens[:most])
    # Conventions count rows differently, and these counts lie on both sides of each one's boundary.
    counts = range(length + 2 * stride - 1, length + 2 * stride + 4)
    for count in counts if counts[-1] <= MAX_LISTED_IDS else []:
        why = "The text's IDs, cut or continued to a count at which a last window comes or goes."
        yield draft(f"n{count}", "W2", why, tokens=_exactly(count, tokens))


def _in_one_call(pipeline: Draft, orders: list[Case]) -> Cases:
    for case in orders:
        name = case.id.rpartition("/")[2].replace("batches", "pipeline")
        options = {key: case.args[key] for key in ("batch_size", "drop_last", "seed")}
        yield pipeline(name, case.rule, case.why, epochs=1, **options)


def _blocks(place: str, tokens: list[int], length: int, batch_size: int) -> Cases:
    blocks = Draft("blocks", place, max_length=length, batch_size=batch_size, rank=0, world_size=1)
    step, why = batch_size * length, "One pass over consecutive blocks, and the start of the next."
    for size in sorted({min(len(tokens), MAX_LISTED_IDS), 2 * step, 2 * step + 1}):
        if step < size <= MAX_LISTED_IDS:
            stream = _exactly(size, tokens)
            yield blocks(f"blocks-n{size}", "H5", why, tokens=stream, steps=size // step + 1)


def _collated(place: str, tokens: list[int], batch_size: int) -> Cases:
    items = [_exactly(at + 1 + 5 * at % 13, tokens)[at:] for at in range(min(batch_size, 64))]
    collate = Draft("collate", place, items=items, pad_id=50256, ignore_index=-100)
    why = "Pieces of the text's IDs, padded into a batch."
    yield collate("collate", "C1", why, max_length=None)
    yield collate("collate-l4", "C1", why, max_length=4)


def _exactly(count: int, tokens: list[int]) -> list[int]:
    """Each repeat of a short text has other IDs, or a row from the wrong place could look right."""
    size, bound = len(tokens), max(tokens) + 1
    return [(tokens[at % size] + at // size) % bound for at in range(count)]
