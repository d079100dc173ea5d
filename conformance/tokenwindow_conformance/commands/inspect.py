"""`tokenwindow inspect`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tokenwindow_reference.tables import ENCODINGS

from ..terminal import say
from . import PATH

FILE_OPTIONS = ("tokenizer", "end_of_text", "width")


def file_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option(
            "--width", type=click.Choice([2, 4, 8]), help="Bytes to an ID in a bare file."
        ),
        click.option("--end-of-text", metavar="TOKEN", help="The separator's text or ID."),
        click.option("--tokenizer", type=PATH, help="A tokenizer.json, in place of --encoding."),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("file", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option(
    "--encoding", type=click.Choice(list(ENCODINGS)), help="By default the sidecar's, else gpt2."
)
@file_options
def inspect(file: Path, as_json: bool, width: int | None, **naming: Any) -> None:
    """Describe a token file, and warn of what looks wrong in it.

    \b
    tokenwindow inspect train.bin
    tokenwindow inspect corpus.bin --tokenizer tokenizer.json
    """
    from ..token_files.inspection import as_lines, inspect_file, open_to_inspect
    from ..token_files.reading import legend_for

    tokens = open_to_inspect(file, width)
    is_assumed = not (tokens.encoding or naming["encoding"] or naming["tokenizer"])
    facts = inspect_file(tokens, legend_for(tokens, **naming), is_assumed)
    if as_json:
        click.echo(json.dumps(facts, indent=2))
        return
    for line in as_lines(facts):
        say(line)
    for warning in facts["warnings"]:
        say(f"warning: {warning['message']}", "yellow")
