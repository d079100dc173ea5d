"""Accounting: what a configuration would do with the tokens, by arithmetic alone (A4)."""

from dataclasses import dataclass

from .checks import require, require_sizes
from .errors import TooLarge
from .windows import window_starts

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
