"""The options with which `emit --text` and `diff --text` cut a text into windows and batches."""

from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from tokenwindow_reference.tables import CONVENTIONS

from . import SIZE

SEED = click.IntRange(-(2**53) + 1, 2**53 - 1)
SIZE_OPTIONS = ("max_length", "stride", "batch_size", "seed", "convention")


def size_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option(
            "--convention",
            type=click.Choice(list(CONVENTIONS)),
            default="book",
            help="For FILE:NAME: how to call it, as in `check`.",
        ),
        click.option("--seed", type=SEED, default=123, help="With --text."),
        click.option("--batch-size", type=SIZE, default=8, help="With --text."),
        click.option("--stride", type=SIZE, multiple=True, help="One for each --max-length."),
        click.option("--max-length", type=SIZE, multiple=True, help="With --text; repeatable."),
    ):
        command = option(command)
    return command


def chosen_sizes(options: dict[str, Any]) -> tuple[list[tuple[int, int]], int, int]:
    """The lengths, each with its stride; the batch size; and the seed."""
    from ..cases.texts import DEFAULT_SETTINGS

    lengths, strides = options["max_length"], options["stride"]
    if strides and len(strides) != len(lengths):
        raise click.UsageError("give one --stride for each --max-length, or none")
    settings = list(dict.fromkeys(zip(lengths, strides or lengths, strict=True)))
    return settings or DEFAULT_SETTINGS, options["batch_size"], options["seed"]


def only_with(companion: str, *names: str) -> None:
    """Refuses these options if they were given, for they would be ignored without another."""
    context = click.get_current_context()
    for option in context.command.params:
        source = context.get_parameter_source(str(option.name))
        if option.name in names and source is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"{option.opts[0]} goes with {companion}")
