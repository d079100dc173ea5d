"""Rows: windows with the options that other trainers and evaluations use (O1 to O9)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checks
from .checks import Array
from .collate import batch_as_rows
from .convention_table import convention_settings
from .spans import LastTarget, Overlap, Spans, Tail
from .windows import BLOCK_TOKENS, Pair

IGNORED = -100


class Rows:
    """A view of a list, an array or a TokenFile. With no option given, it equals Windows.

    >>> Rows([1, 2, 3, 4], max_length=2, stride=2, tail="pad")[1]
    (array([3, 0]), array([   4, -100]))
    """

    def __init__(
        self,
        tokens: ArrayLike,
        max_length: int,
        stride: int,
        prefix: int | None = None,
        last_target: LastTarget = "next",
        tail: Tail = "drop",
        pad_id: int = 0,
        overlap: Overlap = "every",
        labels: bool = False,
        start_id: int | None = None,
        end_id: int | None = None,
    ) -> None:
        array = checks.id_array("tokens", tokens)
        # A TokenFile or its part is kept as it is, so that it is pickled as a place on disk.
        self._source = tokens if hasattr(tokens, "__array__") else array
        self._start_id = checks.optional_id("start_id", start_id)
        self._end_id = checks.optional_id("end_id", end_id)
        self._spans = Spans(
            len(array), max_length, stride, prefix, last_target, tail, pad_id, overlap, labels
        )
        self.max_length, self.stride = self._spans.max_length, self._spans.stride

    @classmethod
    def from_convention(
        cls,
        name: str,
        tokens: ArrayLike,
        max_length: int,
        stride: int | None = None,
        end_of_text: int = 50256,
    ) -> "Rows":
        """The rows that a well-known project would cut (K1, K2)."""
        return cls(tokens, max_length, **convention_settings(name, max_length, stride, end_of_text))

    def __len__(self) -> int:
        return self._spans.count

    def __iter__(self) -> Iterator[Pair]:
        # Many rows are made at once. The last is made alone, as a batch would pad it.
        last, step = len(self) - 1, BLOCK_TOKENS // self.max_length + 1
        for start in range(0, last, step):
            yield from zip(*self.batch(np.arange(start, min(start + step, last))), strict=True)
        yield self.at(last)

    def __getitem__(self, index: int) -> Pair:
        """As `at`, but a negative index counts from the end."""
        return self.at(checks.python_index(index, len(self)))

    __getitems__ = batch_as_rows

    def at(self, index: int) -> Pair:
        inputs, targets = self.batch(np.array([checks.index_into(index, len(self))]))
        return inputs[0], targets[0]

    def positions(self, index: int) -> Array:
        """The position of each input ID within its document (O9)."""
        [ids], [length] = self._gather(np.array([checks.index_into(index, len(self))]))
        columns = np.arange(len(ids) - 1)
        openings = np.maximum.accumulate(columns * self._opens(ids[:-1]))
        return np.where(columns < length - self._spans.beyond, columns - openings, 0)

    def batch(self, indices: Array) -> Pair:
        spans, indices = self._spans, np.asarray(indices)
        checks.index_into(indices.min(), len(self))
        checks.index_into(indices.max(), len(self))
        indices = indices.astype(np.int64)
        ids, lengths = self._gather(indices)
        columns = np.arange(ids.shape[1])
        scored = columns < lengths[:, None]
        if spans.once:
            gaps = self._starts(indices) - self._starts(indices - 1)
            seen = np.where(indices > 0, min(spans.size, spans.stream_length) - gaps, 0)
            scored &= columns >= seen[:, None]
        if self._start_id is not None or self._end_id is not None:
            scored &= ~self._opens(ids)
        inputs = np.where(columns[:-1] < lengths[:, None] - spans.beyond, ids[:, :-1], spans.pad_id)
        kept = np.s_[:, :-1] if spans.labels else np.s_[:, 1:]
        return inputs, np.where(scored[kept], ids[kept], IGNORED)

    def _starts(self, indices: Array) -> Array:
        spans = self._spans
        return np.minimum(indices * min(spans.stride, spans.stream_length), spans.last_start)

    def _gather(self, indices: Array) -> Pair:
        """One ID more than the widest input for each row, and how many belong to its span."""
        spans, starts = self._spans, self._starts(indices)
        lengths = np.minimum(spans.stream_length - starts, min(spans.size, spans.stream_length))
        width = spans.max_length if spans.padded else lengths.max() - spans.beyond
        places = starts[:, None] + np.arange(width + 1) - (spans.prefix is not None)
        tokens = np.asarray(self._source)
        if not len(tokens):  # the stream is the prefix alone
            return np.full_like(places, spans.prefix), lengths
        ids = tokens[np.minimum(places, len(tokens) - 1)].astype(np.int64)
        if spans.prefix is not None:
            ids[starts == 0, 0] = spans.prefix
        return ids, lengths

    def _opens(self, ids: Array) -> NDArray[Any]:
        """True for each token that opens a document (O8)."""
        opens = np.zeros(ids.shape, dtype=np.bool_)
        opens[..., 0] = True
        if self._start_id is not None:
            opens |= ids == self._start_id
        if self._end_id is not None:
            opens[..., 1:] |= ids[..., :-1] == self._end_id
        return opens
