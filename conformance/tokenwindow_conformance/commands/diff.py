"""`tokenwindow diff`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..ports.port import BUNDLED_PORTS, Port
from ..terminal import say
from . import arg_option, timeout_option
from .inspect import FILE_OPTIONS, file_options
from .sizes import SIZE_OPTIONS, chosen_sizes, only_with, size_options


@click.command()
@click.argument("pair", nargs=2, metavar="A B")
@click.argument("files", nargs=-1, type=Path, metavar="[--text FILE...]")
@click.option("--text", is_flag=True, help="A and B are ports, to be compared on these FILEs.")
@click.option("--encoding", help="By default, one that both ports declare, or each file's own.")
@size_options
@arg_option
@timeout_option
@file_options
def diff(pair: tuple[str, str], files: tuple[Path, ...], text: bool, **options: Any) -> int:
    """Show where two recordings, two token files or two ports first differ.

    \b
        tokenwindow diff before after
        tokenwindow diff old.bin new.bin
        tokenwindow diff python php --text story.txt

    A recording is a folder from `tokenwindow record`, or a .jsonl file of batches. A port is
    python, php, reference, FILE:NAME or a quoted command. The exit status is 0 if the two are the
    same, and 1 if they differ.
    """
    is_port = any(name in BUNDLED_PORTS and not Path(name).exists() for name in pair)
    if text != bool(files) or (is_port and not text):
        raise click.UsageError("give two recordings, two token files, or two ports and --text FILE")
    if text:
        different, (title, *lines) = _ports(pair, files, options)
    elif any(Path(name).is_dir() or name.lower().endswith(".jsonl") for name in pair):
        different, (title, *lines) = _recordings(pair, options)
    else:
        different, (title, *lines) = _files(pair, options)
    say(title, "bold red" if different else "bold green")
    for line in lines:
        say(line)
    return int(different)


def _recordings(pair: tuple[str, str], options: dict[str, Any]) -> tuple[bool, list[str]]:
    from ..legend import chosen_legend
    from ..recordings.comparing import compare
    from ..recordings.reading import open_recording

    only_with("--text", "hints", "timeout", *SIZE_OPTIONS)
    only_with("two token files", "width", "end_of_text")
    left, right = map(open_recording, pair)
    own = None if options["encoding"] else left.tokenizer or right.tokenizer
    legend = chosen_legend(options["encoding"], options["tokenizer"] or own)
    comparison = compare(left, right)
    lines = comparison.lines(legend.name_of, pair)
    if unseen := dict.fromkeys(left.not_checked + right.not_checked):
        lines.append(f"not compared: {'; '.join(unseen)}")
    return comparison.different, lines


def _ports(
    pair: tuple[str, str], files: tuple[Path, ...], options: dict[str, Any]
) -> tuple[bool, list[str]]:
    from ..fixtures.users_texts import read_texts
    from ..snapshots.diff_ports import diff_ports
    from ..snapshots.questions import Sizes

    only_with("two token files", *FILE_OPTIONS)
    calling = {key: options[key] for key in ("hints", "convention")}
    ports = [replace(Port.parse(name), **calling) for name in pair]
    if not any(port.source for port in ports):
        only_with("FILE:NAME", "hints")
    sizes = Sizes(*chosen_sizes(options))
    return diff_ports(ports, read_texts(files), sizes, options["encoding"], options["timeout"])


def _files(pair: tuple[str, str], options: dict[str, Any]) -> tuple[bool, list[str]]:
    from tokenwindow import TokenFile

    from ..token_files.diff_files import diff_files
    from ..token_files.reading import legend_for

    only_with("--text", "hints", "timeout", *SIZE_OPTIONS)
    files = [TokenFile(name, options["width"]) for name in pair]
    naming = {key: options[key] for key in ("encoding", "tokenizer", "end_of_text")}
    return diff_files(files, lambda file: legend_for(file, **naming))
