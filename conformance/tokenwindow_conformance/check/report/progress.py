"""What is shown while a check runs: a bar on a terminal, and the first wrong answer at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn

from ...fixtures.outcome import Status
from ...terminal import console, printable
from ..run import Run
from ..runner import Watcher


@contextmanager
def watching() -> Iterator[Watcher]:
    screen = console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    bar = Progress(*columns, console=screen, transient=True, redirect_stdout=False)
    tasks: dict[int, TaskID] = {}
    warned: set[int] = set()

    def watch(run: Run, total: int) -> None:
        latest = run.outcomes[-1]
        if id(run) not in tasks:
            tasks[id(run)] = bar.add_task(printable(run.name), total=total)
        bar.update(tasks[id(run)], completed=len(run.outcomes))
        if len(run.outcomes) == total:
            bar.update(tasks[id(run)], description=f"{printable(run.name)}, diagnosing")
        # The report on one file follows within a moment, and should be the first thing read.
        is_news = id(run) not in warned and not run.port.source
        if is_news and latest.status is Status.FAILED and latest.case.is_valid:
            warned.add(id(run))
            news = printable(f"{run.name} failed {latest.case.id}; checking the rest")
            screen.print(news, soft_wrap=True)

    if screen.is_terminal:
        bar.start()
    try:
        yield watch
    finally:
        if screen.is_terminal:
            bar.stop()
