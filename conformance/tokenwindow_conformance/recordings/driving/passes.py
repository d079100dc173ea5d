"""One pass over a loader, which is cut off if it goes on too long."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from .loader import Fields
from .row_keys import Keys, row_keys

MOST_BATCHES, MOST_TOKENS, MOST_SECONDS = 10_000, 10_000_000, 30


class Clock:
    """When the user's code last gave anything. A watchdog reads it."""

    last_batch = time.monotonic()


@dataclass
class Pass:
    batches: list[Keys] = field(default_factory=list)
    ended: bool = False  # by itself


def take_pass(
    batches: Iterable[Fields],
    steps: int | None,
    each: Callable[[Fields, int], None] = lambda fields, done: None,
) -> Pass:
    """At most `steps` batches, or else as many as the limits allow. `each` sees every one."""
    taken, tokens, deadline = Pass(), 0, None
    for fields in batches:
        Clock.last_batch = time.monotonic()
        deadline = deadline or Clock.last_batch + MOST_SECONDS
        done = len(taken.batches)
        is_long = done >= MOST_BATCHES or tokens >= MOST_TOKENS or Clock.last_batch > deadline
        if is_long if steps is None else done >= steps:
            return taken
        taken.batches.append(row_keys(fields))
        tokens += fields["input_ids"].size
        each(fields, done + 1)
    taken.ended = True
    return taken
