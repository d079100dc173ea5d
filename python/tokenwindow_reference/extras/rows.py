"""Rows: windows with the options that other trainers and evaluations use (O1 to O9, K1, K2)."""

from collections.abc import Iterator
from typing import Any

from ..checks import require, require_choice, require_ids, require_sizes
from ..errors import InvalidArgument, OutOfRange
from ..tables import CONVENTIONS
from ..windows import Batch, Row
from .spans import Options, Spans

IGNORED = -100


class Rows:
    """With no option given, these are the windows of windows.py.

    >>> list(Rows([1, 2, 3, 4], 2, 2, tail="pad"))
    [([1, 2], [2, 3]), ([3, 0], [4, -100])]
    """

    def __init__(self, tokens: list[int], max_length: int, stride: int, **options: Any) -> None:
        require_ids(tokens)
        self.options = Options(**options)
        self.max_length = max_length
        self.spans = Spans(len(tokens), max_length, stride, self.options)
        self.stream = tokens if self.options.prefix is None else [self.options.prefix, *tokens]

    @classmethod
    def from_convention(
        cls,
        name: str,
        tokens: list[int],
        max_length: int,
        stride: int | None = None,
        end_of_text: int = 50256,
    ) -> "Rows":
        require_choice(tuple(CONVENTIONS), convention=name)
        require_ids([end_of_text])
        options = dict(CONVENTIONS[name]["options"])
        if options["prefix"] is not None:
            options["prefix"] = end_of_text
        return cls(tokens, max_length, convention_stride(name, max_length, stride), **options)

    def __len__(self) -> int:
        return len(self.spans)

    def __iter__(self) -> Iterator[Row]:
        return map(self.at, range(len(self)))

    def at(self, index: int) -> Row:
        span = self.span(index)
        inputs = [self.stream[place] for place in span]
        scored_until = self.spans[index - 1].stop if index and self.options.overlap == "once" else 0
        labels = [
            IGNORED if place < scored_until or self.opens_document(place, span) else token
            for place, token in zip(span, inputs, strict=True)
        ]
        if self.options.labels:
            row = inputs, labels
        elif self.options.last_target == "next":
            row = inputs[:-1], labels[1:]
        else:
            row = inputs, [*labels[1:], IGNORED]
        return self.filled(row, self.max_length) if self.options.tail == "pad" else row

    def positions(self, index: int) -> list[int]:
        span = self.span(index)
        positions: list[int] = []
        for place in span[:-1] if self.options.last_target == "next" else span:
            restarts = not positions or self.opens_document(place, span)
            positions.append(0 if restarts else positions[-1] + 1)
        padding = self.max_length - len(positions) if self.options.tail == "pad" else 0
        return positions + [0] * padding

    def batch(self, indices: list[int]) -> Batch:
        rows = [self.at(index) for index in indices]
        width = max(len(inputs) for inputs, _ in rows)
        rows = [self.filled(row, width) for row in rows]
        return [row[0] for row in rows], [row[1] for row in rows]

    def span(self, index: int) -> range:
        require(int, index=index)
        if not 0 <= index < len(self):
            raise OutOfRange(f"there is no row {index} among {len(self)}")
        return self.spans[index]

    def opens_document(self, place: int, span: range) -> bool:
        start_id, end_id = self.options.start_id, self.options.end_id
        if start_id is None and end_id is None:
            return False
        if place == span.start:
            return True
        return self.stream[place] == start_id or self.stream[place - 1] == end_id

    def filled(self, row: Row, width: int) -> Row:
        inputs, targets = row
        missing = width - len(inputs)
        return inputs + [self.options.pad_id] * missing, targets + [IGNORED] * missing


def convention_stride(name: str, max_length: int, given: int | None) -> int:
    require_sizes(max_length=max_length)
    convention = CONVENTIONS[name]
    usual = max_length + 1 if convention["stride"] == "length+1" else max_length
    if given is None:
        return 1 if convention["order"] == "random" else usual
    require_sizes(stride=given)
    if convention["stride"] != "given" and given != usual:
        raise InvalidArgument(f"{name} has stride {usual} at this length, not {given}")
    return given
