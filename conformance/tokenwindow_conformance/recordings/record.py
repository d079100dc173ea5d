"""The one way from what a command line names to a recording."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import CannotRun
from .recording import Recording


def record(
    target: str | None, argv: Sequence[str], folder: Path, steps: int | None, ranks: int | None
) -> Recording:
    """`target` is FILE:NAME, and `argv` a training command. Give one of them."""
    if bool(target) == bool(argv):
        raise CannotRun("give either FILE:NAME, or a training command after --")
    if target:
        from .driving import record_file

        return record_file(target, folder, steps, ranks)
    if ranks:
        raise CannotRun("--ranks goes with FILE:NAME: a command starts its own, as with torchrun")
    from .command import record_command

    return record_command(argv, folder, steps)
