"""Accounting: what a configuration would do with the tokens, by arithmetic alone (A4)."""

from dataclasses import dataclass

from . import checks
from .batches import Batches
from .windows import count_windows


@dataclass(frozen=True)
class Account:
    windows: int
    batches: int
    dropped_windows: int  # left out by drop_last
    unused_tokens: int  # after the last target
    skipped_tokens: int  # between windows, in no input and no target
    repeated_tokens: int  # appearances in an input after a token's first


def account(
    token_count: int, max_length: int, stride: int, batch_size: int = 1, drop_last: bool = False
) -> Account:
    """
    >>> account(5145, max_length=4, stride=4, batch_size=8, drop_last=True).batches
    160
    """
    token_count = checks.size("token_count", token_count)
    max_length, stride = checks.size("max_length", max_length), checks.size("stride", stride)
    batch_size = checks.size("batch_size", batch_size)
    drop_last = checks.flag("drop_last", drop_last)
    windows = count_windows(token_count, max_length, stride)
    checks.within_limit("the number of input tokens", windows * max_length, 2**53 - 1)

    reach = (windows - 1) * stride + max_length + 1
    return Account(
        windows=windows,
        batches=len(Batches(windows, batch_size, drop_last)),
        dropped_windows=windows % batch_size if drop_last else 0,
        unused_tokens=token_count - reach,
        skipped_tokens=max(0, reach - windows * (max_length + 1)),
        repeated_tokens=max(0, windows * max_length - (reach - 1)),
    )
