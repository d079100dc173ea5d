"""`tokenwindow audit`."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from tokenwindow_reference.tables import ENCODINGS

from ..audit.findings import KINDS
from ..errors import CannotRun
from ..outputs import Output
from ..terminal import say
from . import PATH, SIZE, WithAdapter, duration, force_option

EXISTING = click.Path(path_type=Path, exists=True, readable=False)
OUR_JSON = r'\{\s*"format": \d+,\s*"command": "audit"'


@click.command(cls=WithAdapter)
@click.argument("names", nargs=-1, metavar="[FILE:NAME | PATH... | -- COMMAND...]")
@click.option("--tokenizer", type=EXISTING, help="A tokenizer.json, or a model's folder.")
@click.option("--encoding", type=click.Choice(list(ENCODINGS)), help="One of OpenAI's instead.")
@click.option(
    "--source",
    type=click.Path(path_type=Path, exists=True, dir_okay=False),
    multiple=True,
    help="What the rows were made from: text, tokens, documents, conversations or instructions.",
)
@click.option("--field", metavar="KEY", help="The key of each document in a JSON Lines source.")
@click.option("--validation", metavar="FILE:NAME|PATH", help="The validation batches.")
@click.option(
    "--scored",
    type=click.Choice(["all", "assistant", "last-turn"]),
    help="What is meant to be scored. Without it, any of the three is sound.",
)
@click.option(
    "--model-shifts/--no-model-shifts",
    default=None,
    help="Whether the model shifts its targets, where the loss is not seen.",
)
@click.option("--steps", type=SIZE, help="The batches on each rank.  [default: 20 for a command]")
@click.option("--ranks", type=SIZE, help="Run FILE:NAME in this many processes.")
@click.option(
    "--timeout",
    type=duration,
    metavar="SECONDS",
    help="How long FILE:NAME may go without giving a batch.  [default: 120]",
)
@click.option(
    "--allow",
    type=click.Choice(KINDS),
    multiple=True,
    metavar="KIND",
    help="Make a note of this kind of fault.",
)
@click.option("--json", "json_file", type=PATH, metavar="FILE", help="Write the report as JSON.")
@click.option("--html", type=PATH, metavar="FILE", help="Write a page for browsing the rows.")
@force_option
@click.pass_context
def audit(context: click.Context, /, names: tuple[str, ...], **given: Any) -> int:
    """Show what a training run feeds its model, and what is wrong with it.

    \b
        tokenwindow audit -- python train.py
        tokenwindow audit data.py:train_loader --tokenizer my-model --source chats.jsonl
        tokenwindow audit batches.jsonl --encoding gpt2

    A command really runs until it is stopped after --steps. FILE is imported whole. PATH is a
    recording's folder, or JSON Lines. The reports quote your data.
    """
    from ..audit import auditor, pipeline
    from ..audit.known_tokens import known_tokens
    from ..audit.report import page, screen
    from ..recordings.driving.processes import TIMEOUT
    from ..recordings.record import record

    argv, steps, ranks = context.meta.get("adapter", ()), given["steps"], given["ranks"]
    if bool(names) == bool(argv):
        raise click.UsageError("give FILE:NAME, a recording, or a training command after --")
    if given["tokenizer"] and given["encoding"]:
        raise click.UsageError("give --encoding or --tokenizer, but not both")
    # Whatever can be refused is refused before the user's code runs.
    json_file = given["json_file"] and Output(given["json_file"], OUR_JSON, given["force"])
    html = given["html"] and Output(given["html"], page.OURS, given["force"])
    options = auditor.Options(
        known_tokens(given["tokenizer"] or given["encoding"]),
        given["source"] or None,
        **{key: given[key] for key in ("field", "scored", "model_shifts", "allow")},
        rows_to_browse=page.ROWS if html else 0,
    )
    timeout = given["timeout"] or TIMEOUT
    with TemporaryDirectory(prefix="tokenwindow-") as folder:
        if argv:
            recording = record(None, argv, Path(folder, "training"), steps, ranks)
        else:
            recording = pipeline.recording_of(
                names, Path(folder, "training"), steps, ranks, timeout
            )
        if given["validation"]:
            place = Path(folder, "validation")
            held_out = pipeline.recording_of(given["validation"], place, timeout=timeout)
            recording = pipeline.with_validation(recording, held_out)
        report = auditor.audit(recording, options)
    for text, style in screen.lines(report):
        say(text, style)
    if json_file:
        json_file.write(json.dumps(report.as_json(), indent=2) + "\n")
    if html:
        html.write(page.render(report))
    if report.failure and not report.faults:
        raise CannotRun(report.failure)
    return report.exit_status
