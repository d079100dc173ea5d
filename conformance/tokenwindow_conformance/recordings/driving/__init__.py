"""Running a loader as a trainer would, and recording what it gives."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..reading import open_recording
from ..recording import Recording
from ..writing import Writer, new_recording
from .driver import drive
from .processes import TIMEOUT, file_job, object_job, run_ranks
from .subject import Subject


def record_object(
    thing: object,
    folder: Path,
    steps: int | None = None,
    ranks: int | None = None,
    name: str | None = None,
    read: Callable[[Any], Any] | None = None,
) -> Recording:
    """Records a loader, a dataset, any iterable of batches, a Trainer, or a function for one.

    It runs in this process, unless `ranks` asks for a process for each rank. `read` turns an item
    of any other shape into a pair or a mapping, once a batch's items have all been asked for.
    """
    subject = Subject(thing, name or getattr(thing, "__name__", type(thing).__name__), read)
    with new_recording(folder, subject.name):
        if ranks and ranks > 1:
            run_ranks(object_job(subject, folder, steps), ranks, TIMEOUT)
        else:
            world_size = ranks or subject.usual_ranks
            for rank in range(world_size):
                drive(subject, Writer(folder, rank), steps, rank, world_size)
    return open_recording(folder)


def record_file(
    target: str,
    folder: Path,
    steps: int | None = None,
    ranks: int | None = None,
    timeout: float = TIMEOUT,
) -> Recording:
    """Records FILE:NAME. Each rank imports the whole file, in a process of its own."""
    job = file_job(target, folder, steps)
    with new_recording(folder, target):
        run_ranks(job, ranks, timeout)
    return open_recording(folder)
