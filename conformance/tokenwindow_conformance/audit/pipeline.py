"""`audit_pipeline` and `assert_sound`, and the recording of whatever they are given."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..errors import CannotRun
from ..recordings.driving import record_file, record_object
from ..recordings.driving.processes import TIMEOUT
from ..recordings.reading import open_recording
from ..recordings.recording import TRAINING, VALIDATION, Batch, Recording
from .auditor import Options, audit
from .known_tokens import known_tokens
from .report.report import Report

FILE_AND_NAME = re.compile(r".+\.(py|ipynb)(:.*)?", re.IGNORECASE)


def audit_pipeline(
    thing: object,
    *,
    tokenizer: Any = None,
    source: Any = None,
    field: str | None = None,
    validation: object = None,
    scored: str | None = None,
    model_shifts: bool | None = None,
    steps: int | None = None,
    ranks: int | None = None,
    allow: Collection[str] = (),
) -> Report:
    """Audit a loader, a dataset, any iterable of batches, a Trainer, or a function for one.

    A path or FILE:NAME does too. The other arguments are the options of `tokenwindow audit`.
    Print the report, or read its `ok`, `findings` and `not_checked`.
    """
    allowed = [allow] if isinstance(allow, str) else allow
    options = Options(known_tokens(tokenizer), source, field, scored, model_shifts, allowed)
    with TemporaryDirectory(prefix="tokenwindow-") as folder:
        recording = recording_of(thing, Path(folder, "training"), steps, ranks)
        if validation is not None:
            held_out = recording_of(validation, Path(folder, "validation"))
            recording = with_validation(recording, held_out)
        return audit(recording, options)


def assert_sound(thing: object, **options: Any) -> None:
    """Fail, with the report as the message, if `audit_pipeline` finds a fault or cannot run."""
    __tracebackhide__ = True  # pytest then shows the user's line, not ours
    try:
        report = audit_pipeline(thing, **options)
    except CannotRun as error:
        raise AssertionError("\n".join(error.lines("could not run: "))) from None
    if not report.ok:
        raise AssertionError(repr(report))


def recording_of(
    thing: object,
    folder: Path,
    steps: int | None = None,
    ranks: int | None = None,
    timeout: float = TIMEOUT,
) -> Recording:
    names = thing if isinstance(thing, list | tuple) and thing else [thing]
    if not all(isinstance(name, str | PathLike) for name in names):
        return record_object(thing, folder, steps, ranks)
    if len(names) == 1 and FILE_AND_NAME.fullmatch(str(names[0])):
        return record_file(str(names[0]), folder, steps, ranks, timeout)
    if ranks:
        raise CannotRun("--ranks goes with FILE:NAME: a recording has its own")
    return _stored(names, steps)


def _stored(paths: Sequence[Any], steps: int | None) -> Recording:
    recording = open_recording(paths)
    if steps is None or all(b.step < steps for b in recording.batches() if b.split == TRAINING):
        return recording

    def batches() -> Iterator[Batch]:
        return (b for b in recording.batches() if b.split != TRAINING or b.step < steps)

    return replace(recording, batches=batches, whole_epochs=frozenset(), finished_ranks=frozenset())


def with_validation(recording: Recording, validation: Recording) -> Recording:
    """`validation` takes the place of the recording's own. One epoch of it is enough."""
    epoch = next(validation.batches()).epoch

    def batches() -> Iterator[Batch]:
        yield from (batch for batch in recording.batches() if batch.split != VALIDATION)
        yield from (replace(b, split=VALIDATION) for b in validation.batches() if b.epoch == epoch)

    gaps = [] if epoch in validation.whole_epochs else ["the rest of the validation data"]
    not_checked, tokens = [*recording.not_checked, *gaps], recording.tokens + validation.tokens
    return replace(recording, batches=batches, not_checked=not_checked, tokens=tokens)
