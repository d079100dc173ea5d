"""Accounting: what a configuration would do with the tokens, by arithmetic alone (A4, A6)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..checks import require, require_sizes
from ..errors import TooLarge
from ..windows import window_starts
from .spans import Options, Spans

MAX_EXACT = 2**53 - 1


@dataclass
class Account:
    windows: int
    batches: int
    dropped_windows: int
    unused_tokens: int
    skipped_tokens: int
    repeated_tokens: int


def account(
    token_count: int, max_length: int, stride: int, batch_size: int, drop_last: bool
) -> Account:
    require_sizes(token_count=token_count, batch_size=batch_size)
    require(bool, drop_last=drop_last)
    starts = window_starts(token_count, max_length, stride)
    if len(starts) * max_length > MAX_EXACT:
        raise TooLarge(f"the counts would pass {MAX_EXACT}, which not every language can hold")

    full_batches, left_over = divmod(len(starts), batch_size)
    steps = len(starts) - 1
    return Account(
        windows=len(starts),
        batches=full_batches + 1 if left_over and not drop_last else full_batches,
        dropped_windows=left_over if drop_last else 0,
        unused_tokens=token_count - (starts[-1] + max_length + 1),
        skipped_tokens=steps * max(0, stride - (max_length + 1)),
        repeated_tokens=steps * max(0, max_length - stride),
    )


@dataclass
class RowAccount(Account):
    scored_targets: int
    padding: int


def account_rows(
    token_count: int,
    max_length: int,
    stride: int,
    batch_size: int = 1,
    drop_last: bool = False,
    **window_options: Any,
) -> RowAccount:
    require_sizes(batch_size=batch_size, token_count=token_count)
    require(bool, drop_last=drop_last)
    options = Options(**window_options)
    spans = Spans(token_count, max_length, stride, options)
    count = len(spans)
    if count * max_length > MAX_EXACT:
        raise TooLarge(f"the counts would pass {MAX_EXACT}, which not every language can hold")
    last = spans[count - 1]

    def over_gaps(figure: Callable[[int], int]) -> int:
        """The sum of a figure, where it is above 0. Every gap but the last is the stride."""
        if count == 1:
            return 0
        last_gap = last.start - spans[count - 2].start
        return (count - 2) * max(0, figure(stride)) + max(0, figure(last_gap))

    targets = (count - 1) * (spans.size - 1) + len(last) - 1
    if options.overlap == "once":
        targets -= over_gaps(lambda gap: spans.size - 1 - gap)
    return RowAccount(
        windows=count,
        batches=count // batch_size if drop_last else -(-count // batch_size),
        dropped_windows=count % batch_size if drop_last else 0,
        unused_tokens=spans.stream_length - last.stop,
        skipped_tokens=over_gaps(lambda gap: gap - spans.size),
        repeated_tokens=over_gaps(lambda gap: max_length - gap),
        scored_targets=targets,
        padding=spans.size - len(last) if options.tail == "pad" else 0,
    )
