"""`tokenwindow explain`."""

import json
import sys
from pathlib import Path

import click

from tokenwindow import Tokenizer, TooLarge
from tokenwindow.instructions import parse_entries

from ..errors import CannotRun
from ..explain import facts, screen, subject
from ..terminal import say
from . import PATH, SIZE, encoding_option

DEFAULT_LENGTH = 4
MAX_PAGE_TOKENS = 10_000_000


@click.command()
@click.argument("source", metavar="FILE|NAME", default="-")
@click.option("--max-length", type=SIZE, help="[default: 4; for instructions, no limit]")
@click.option("--stride", type=SIZE, help="[default: the length]")
@click.option("--batch-size", type=SIZE, default=8)
@encoding_option
@click.option(
    "--as",
    "kind",
    type=click.Choice(["text", "instructions"]),
    help="[default: instructions for .json and .jsonl, else text]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures and rows as JSON.")
@click.option("--html", type=PATH, metavar="FILE", help="Also write a page to explore.")
def explain(
    source: str,
    max_length: int | None,
    stride: int | None,
    batch_size: int,
    encoding: str,
    kind: str | None,
    as_json: bool,
    html: Path | None,
) -> None:
    """Walk a text through the pipeline, with the real numbers.

    Give a file, - for standard input, or a golden text's name such as the-verdict.
    """
    if source == "-" and sys.stdin.isatty():
        raise click.UsageError("give a file, a name such as the-verdict, or text through a pipe")
    if html and html.exists() and Path(source).exists() and html.samefile(source):
        raise CannotRun(f"{html} is the input, and would be overwritten")
    name, text = subject.load(source)
    tokenizer = Tokenizer(encoding)
    holds_entries = name.lower().endswith((".json", ".jsonl")) or name == "instruction-data"
    if kind == "instructions" or (kind is None and holds_entries):
        tokens = tokenizer.encode_array("")
        found = facts.of_instructions(parse_entries(text, name), tokenizer, max_length, batch_size)
    else:
        tokens, length = tokenizer.encode_array(text), max_length or DEFAULT_LENGTH
        found = facts.of_text(text, tokens, tokenizer, length, stride or length, batch_size)
    found = {"format": facts.FORMAT, "name": name, **found}

    if html:
        from ..explain.html import render  # only a page needs the templates and the highlighter

        if len(tokens) > MAX_PAGE_TOKENS:
            raise TooLarge(f"a page holds up to {MAX_PAGE_TOKENS:,} tokens, not {len(tokens):,}")
        html.write_text(render(found, tokens, tokenizer), encoding="utf-8")
        say(f"wrote {html}", stderr=True)
    if as_json:
        print(json.dumps(found))
    else:
        screen.show(found)
