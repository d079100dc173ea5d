"""Rows as the laws read them: which places are text, where it restarts, and what is scored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .blocks import Block, Ids, Mask, next_of, previous_of
from .findings import Place
from .known_tokens import KnownTokens
from .padding import Padding


@dataclass(frozen=True)
class Sequence:
    """A stretch of one row, between padding and restarts of the positions."""

    place: Place  # of its first token
    epoch: int
    tokens: Ids  # with the last target, where the inputs lack it
    scored: Mask | None  # whether each token is a scored target; None if that cannot be told
    is_cut: bool  # the row's length stopped it, so it may not have ended

    def place_of(self, token: int) -> Place:
        at = self.place
        return Place(at.split, at.rank, at.step, at.row, (at.column or 0) + token)


@dataclass(frozen=True)
class Lengths:
    """The most that a recording holds. A sequence that reaches either is taken to be cut."""

    row: int = 0
    sequence: int = 0


class Rows:
    def __init__(self, block: Block, known: KnownTokens, padding: Padding, most: Lengths) -> None:
        self.block, self._known, self._most = block, known, most
        self.inputs, self.targets = block.inputs, block.targets
        self._pad = padding.token
        self.is_text: Mask = ~padding.of(block)

    @cached_property
    def scored(self) -> Mask:
        return self.targets >= 0

    @cached_property
    def restarts(self) -> Mask:
        """Where a packed row starts another sequence."""
        restarts = np.zeros(self.inputs.shape, bool)
        if (positions := self.block.positions) is not None:
            restarts |= (positions < previous_of(positions, 0)) | (positions == 0)
        if (numbers := self.block.attention) is not None and numbers.max() > 1:  # 1 1 2 2 2 3
            before = previous_of(numbers, 0)
            restarts |= (numbers != before) & (numbers > 0) & (before > 0)
        result: Mask = restarts & self.is_text & previous_of(self.is_text, False)
        return result

    @cached_property
    def goes_on(self) -> Mask:
        """Where the next input is text that must be the target."""
        return next_of(self.is_text & ~self.restarts, False)

    @cached_property
    def wrong(self) -> Mask:
        result: Mask = self.scored & self.goes_on & (self.targets != next_of(self.inputs, -1))
        return result

    @cached_property
    def readable(self) -> Mask:
        """The rows in which each target is known to stand for the next token."""
        return np.asarray(~self.wrong.any(axis=1) & (self.block.form != "inputs"))

    @cached_property
    def bounds(self) -> list[tuple[int, int, int]]:
        """Each sequence's row, first column and last column."""
        rows, firsts = np.nonzero(self.is_text & ~previous_of(self.goes_on & self.is_text, False))
        _, lasts = np.nonzero(self.is_text & ~self.goes_on)
        return list(zip(rows.tolist(), firsts.tolist(), lasts.tolist(), strict=True))

    def has_own_last_target(self, row: int, last: int) -> bool:
        """Whether a sequence's last input predicts a token of its own, and not what comes next."""
        target = self.targets.item(row, last)
        if target < 0:
            return False
        is_last_column = last + 1 == self.inputs.shape[1]
        if target != (self._pad if is_last_column else self.inputs.item(row, last + 1)):
            return True
        # It is the next input, or the pad ID. That may be the end token too.
        if not is_last_column and self.is_text[row, last + 1] and not self._known.ends:
            return False
        return self._known.may_end(target) and self.inputs.item(row, last) not in self._known.ends

    @cached_property
    def sequences(self) -> list[Sequence]:
        return list(self._sequences())

    def _sequences(self) -> Iterator[Sequence]:
        width, readable = self.inputs.shape[1], self.readable.tolist()
        packed = set(self.restarts.nonzero()[0].tolist())
        text_lengths = self.is_text.sum(axis=1).tolist()
        for row, first, last in self.bounds:
            tokens, scored = self.inputs[row, first : last + 1], None
            if readable[row]:
                if self.has_own_last_target(row, last):
                    tokens = np.concatenate((tokens, self.targets[row, last : last + 1]))
                scored = np.concatenate(([False], self.scored[row, first:][: len(tokens) - 1]))
            is_full = text_lengths[row] == width
            is_cut = is_full and last + 1 == width == self._most.row
            if row in packed or text_lengths[row] + 1 >= width:
                is_cut |= last + 1 - first >= self._most.sequence
            place = self.block.place(row, first)
            yield Sequence(place, self.block.first.epoch, tokens, scored, is_cut)
