"""`tokenwindow pack`."""

import sys
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from rich.progress import DownloadColumn, Progress

import tokenwindow
from tokenwindow.markers import MODES
from tokenwindow.sequences import SEPARATORS

from ..errors import CannotRun
from ..terminal import console, counted, say
from . import PATH, encoding_option, force_option


@click.command()
@click.argument("files", nargs=-1, required=True)
@click.option("-o", "--output", required=True, type=PATH, help="The token file to write.")
@click.option("--field", metavar="KEY", help="Read JSON Lines; this key holds each document.")
@click.option("--as-text", is_flag=True, help="Pack a file that looks like JSON as it is.")
@encoding_option
@click.option("--tokenizer", type=PATH, help="A tokenizer.json, in place of --encoding.")
@click.option("--end-of-text", metavar="TOKEN", help="The separator, as its text or its ID.")
@click.option(
    "--separator",
    type=click.Choice(SEPARATORS),
    default="between",
    help="Where the end of text stands among the documents.",
)
@click.option(
    "--special",
    type=click.Choice(MODES),
    help="What a special token in the text does. By default a text file may hold the end of "
    "text, and any other is refused.",
)
@force_option
def pack(
    files: tuple[str, ...],
    output: Path,
    encoding: str,
    tokenizer: Path | None,
    end_of_text: str | None,
    **options: Any,
) -> None:
    """Stream text files, a document each, into one token file. The name - is standard input.

    \b
    tokenwindow pack book.txt -o train.bin
    tokenwindow pack corpus.jsonl --field text -o train.bin
    """
    context = click.get_current_context()
    if tokenizer and context.get_parameter_source("encoding") is not ParameterSource.DEFAULT:
        raise click.UsageError("give --encoding or --tokenizer, but not both")
    if end_of_text is not None and not tokenizer:
        raise click.UsageError("--end-of-text goes with --tokenizer")
    end = int(end_of_text) if end_of_text and end_of_text.isdecimal() else end_of_text
    chosen = tokenwindow.as_tokenizer(tokenizer or encoding, end)
    sources = [sys.stdin.buffer if file == "-" else Path(file) for file in files]
    sizes = [source.stat().st_size for source in sources if isinstance(source, Path)]
    total = None if "-" in files else sum(sizes) or None

    screen = console(stderr=True)
    columns = (*Progress.get_default_columns(), DownloadColumn())
    bar = Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal)
    with bar, warnings.catch_warnings():
        warnings.simplefilter("always", tokenwindow.PackWarning)
        warnings.showwarning = _show_warning
        advance = partial(bar.advance, bar.add_task("packing", total=total))
        try:
            packed = tokenwindow.pack(sources, output, chosen, progress=advance, **options)
        except OSError as error:
            raise CannotRun(f"{output} was not written: {error}") from None
    say(f"{output}: {counted(len(packed), 'token')} of {packed.width} bytes")
    if tokenizer:
        say(f"the end of text is {chosen.name_of(chosen.end_of_text)}, ID {chosen.end_of_text}")


def _show_warning(message: object, *_: object, **__: object) -> None:
    say(f"tokenwindow: warning: {message}", stderr=True)
