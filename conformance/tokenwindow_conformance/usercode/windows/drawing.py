"""Code that picks its windows by chance: which starts it draws, given many draws."""

from contextlib import suppress
from dataclasses import dataclass, replace

from ..calls.shapes import IGNORED
from ..harness.failures import FAILURES, Endless, time_limit
from ..harness.stand_ins import END_OF_TEXT
from .cutter import Cutter
from .probing import SECONDS

RANDOM_ROWS = 64
DRAWS_A_START = 20  # chance then misses a given start less than once in 400 million times


@dataclass(frozen=True)
class Draws:
    are_windows: bool  # each row is a run of the tokens, with its right target
    is_sampler: bool = False  # it can start at every token, of a text however short
    span: float = 1  # the share of the tokens from its earliest row to its latest


def draw(cutter: Cutter, has_labels: bool) -> Draws:
    ask = replace(cutter.probe, batch_size=4)
    tokens, length, shift = ask.tokens, ask.max_length, int(not has_labels)
    windows = {
        str((tokens[at : at + length], tokens[at + shift :][:length])): at
        for at in range(len(tokens) - length + 1 - shift)
    }
    starts: set[int] = set()
    left = DRAWS_A_START * len(windows)
    try:
        with time_limit(SECONDS):
            while left > 0 and len(starts) < len(windows):
                rows = list(zip(*cutter.rows(ask, 3 * len(windows)), strict=True))
                left -= len(rows) or left
                # The laws judge padding and separators.
                plain = [(x, y) for x, y in rows if IGNORED not in y and END_OF_TEXT not in x + y]
                starts.update(windows[str(row)] for row in plain)
    except Endless:  # too few draws to say where it never goes
        return Draws(True)
    except FAILURES:  # a row that is no window, or an error: the cases will show either
        return Draws(False)
    span = (max(starts) - min(starts) + length + 1) / len(tokens) if starts else 1
    with suppress(*FAILURES), time_limit(SECONDS):
        # Code that draws without replacement, or drops a last batch, needs a longer text.
        shortest = replace(ask, tokens=tokens[: length + 1], batch_size=RANDOM_ROWS)
        return Draws(True, len(starts) == len(windows) and bool(cutter.rows(shortest, 1)[0]), span)
    return Draws(True, False, span)
