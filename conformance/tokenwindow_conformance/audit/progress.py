"""Showing that long work goes on: a bar on a terminal, and a line now and then elsewhere."""

from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

from rich.progress import Progress

from ..terminal import console, say

T = TypeVar("T")
BAR_AFTER, LINE_EVERY = 1, 10  # seconds


def shown(items: Iterable[T], work: str, size: Callable[[T], int], total: int = 0) -> Iterator[T]:
    screen = console(stderr=True)
    bar = Progress(console=screen, transient=True, redirect_stdout=False)
    task = bar.add_task(work, total=total or None)
    done, since = 0, monotonic()
    try:
        for item in items:
            yield item
            done += size(item)
            bar.update(task, completed=done)
            if screen.is_terminal and monotonic() - since > BAR_AFTER:
                bar.start()
            elif not screen.is_terminal and monotonic() - since > LINE_EVERY:
                say(f"{work}: {done:,}" + (f" of {total:,}" if total else ""), stderr=True)
                since = monotonic()
    finally:
        if screen.is_terminal:
            bar.stop()
