"""`tokenwindow explain`."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from tokenwindow_reference.tables import CONVENTIONS, ENCODINGS

from ..errors import CannotRun
from ..explain.cutters import HOME_MADE
from ..outputs import Output
from ..terminal import say
from . import PATH, SIZE, force_option

# The page of every release starts so.
OUR_PAGE = r'<!doctype html>\n<html lang="en">.*?<title>[^<]*: from text to batches</title>'


@click.command()
@click.argument("source", metavar="FILE|NAME", default="-")
@click.option(
    "--max-length",
    type=SIZE,
    help="The tokens in a window.  [default: 4; for instructions, no limit]",
)
@click.option(
    "--stride",
    type=SIZE,
    help="The tokens from one window's start to the next.  [default: the length]",
)
@click.option("--batch-size", type=SIZE, default=8, help="The rows in a batch.")
@click.option(
    "--encoding",
    "encodings",
    type=click.Choice([*ENCODINGS, *HOME_MADE]),
    metavar="NAME",
    multiple=True,
    help=f"{', '.join([*ENCODINGS, *HOME_MADE])}. Give several to compare them.  [default: gpt2]",
)
@click.option(
    "--tokenizer",
    "tokenizers",
    type=PATH,
    metavar="FILE",
    multiple=True,
    help="A Hugging Face tokenizer.json, alone or beside the encodings.",
)
@click.option("--end-of-text", metavar="TOKEN", help="What --tokenizer pads with: its text or ID.")
@click.option(
    "--convention",
    "conventions",
    type=click.Choice(list(CONVENTIONS)),
    metavar="NAME",
    multiple=True,
    help=f"Compare the tokens that these score: {', '.join(CONVENTIONS)}.",
)
@click.option(
    "--fault",
    "faults",
    metavar="NAME",
    multiple=True,
    help="Try a catalogued mistake, such as target-not-shifted, on this text.",
)
@click.option(
    "--as",
    "kind",
    type=click.Choice(["text", "instructions", "tokens"]),
    help="[default: instructions for .json and .jsonl; tokens for .bin, .npy and packed files]",
)
@click.option(
    "--key",
    "keys",
    metavar="FIELD=KEY",
    multiple=True,
    help="Take an entry's instruction, input or output from another key: output=response.",
)
@click.option(
    "--template",
    type=click.Choice(["book", "alpaca"]),
    help="The wording around each entry.  [default: book]",
)
@click.option("--mask-prompt", is_flag=True, help="Score only each entry's response.")
@click.option("--width", type=int, help="The bytes to an ID in a bare token file.  [default: 2]")
@click.option("--json", "as_json", is_flag=True, help="Print the figures and rows as JSON.")
@click.option("--html", type=PATH, metavar="FILE", help="Also write a page to explore.")
@force_option
def explain(as_json: bool, html: Path | None, force: bool, **options: Any) -> None:
    """Walk a text through the pipeline, with the real numbers.

    \b
        tokenwindow explain the-verdict --html page.html

    Give a text, a file of instructions, a token file, - for standard input, or a golden text's
    name such as the-verdict.
    """
    # Imported here, so that the other commands start without them.
    from ..explain import screen, sources
    from ..explain.explanation import explanation
    from ..explain.question import Question

    question = Question(**options)
    if question.source == "-" and sys.stdin.isatty():
        raise click.UsageError("give a file, a name such as the-verdict, or text through a pipe")
    if html and any(sources.is_source(html, read) for read in question.files()):
        raise CannotRun(f"{html} is the input, and would be overwritten")
    page = Output(html, OUR_PAGE, force) if html else None
    subject, facts = explanation(question)
    if page:
        from ..explain.html import render  # only a page needs the templates and the highlighter

        page.write(render(facts, subject, question))
        say(f"wrote {html}", stderr=True)
    if as_json:
        print(json.dumps(facts))
    else:
        screen.show(facts, subject)
