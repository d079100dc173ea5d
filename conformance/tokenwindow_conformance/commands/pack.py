"""`tokenwindow pack`."""

from functools import partial
from pathlib import Path
from typing import get_args

import click
from rich.progress import DownloadColumn, Progress

import tokenwindow
from tokenwindow.tokenizer import Special

from ..errors import CannotRun
from ..terminal import console, counted, say
from . import PATH, encoding_option


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", required=True, type=PATH, help="The token file to write.")
@encoding_option
@click.option("--special", type=click.Choice(get_args(Special)), default="allow")
def pack(files: tuple[Path, ...], output: Path, encoding: str, special: Special) -> None:
    """Stream text files, a document each, into one token file."""
    tokenizer = tokenwindow.Tokenizer(encoding)
    total = sum(file.stat().st_size for file in files)
    screen = console(stderr=True)
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:
        advance = partial(bar.advance, bar.add_task("packing", total=total or None))
        try:
            packed = tokenwindow.pack(files, output, tokenizer, special, advance)
        except OSError as error:
            raise CannotRun(f"{output} was not written: {error}") from None
    say(f"{output}: {counted(len(packed), 'token')} of {packed.width} bytes")
