"""`tokenwindow record`."""

from pathlib import Path

import click

from ..errors import CannotRun
from ..terminal import counted, say
from . import PATH, SIZE, WithAdapter


@click.command(cls=WithAdapter)
@click.argument("target", required=False, metavar="[FILE:NAME] [-- COMMAND...]")
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The recording's folder.")
@click.option("--steps", type=SIZE, help="The batches on each rank.  [default: 20 for a command]")
@click.option("--ranks", type=SIZE, help="For a function that takes rank and world_size.")
@click.pass_context
def record(
    context: click.Context, target: str | None, out: Path, steps: int | None, ranks: int | None
) -> None:
    """Keep the batches of a training run, to audit or compare later.

    \b
        tokenwindow record --out before -- python train.py
        tokenwindow record --out before data.py:train_loader

    A command really runs until it is stopped after --steps. The folder holds your data.
    """
    from ..recordings import record as recorder

    recording = recorder.record(target, context.meta.get("adapter", ()), out, steps, ranks)
    tokens, ranks_seen = counted(recording.tokens, "token"), counted(recording.ranks, "rank")
    say(f"Recorded {tokens} from {ranks_seen} in {out}. The folder holds your training data.")
    if recording.not_checked:
        say(f"not recorded: {'; '.join(recording.not_checked)}")
    if recording.failure:
        raise CannotRun(recording.failure)
