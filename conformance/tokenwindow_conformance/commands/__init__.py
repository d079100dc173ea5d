"""The subcommands, and the options that they share."""

from dataclasses import replace
from pathlib import Path

import click

from tokenwindow_reference.tables import ENCODINGS

from ..check.plan import DEFAULT_TIMEOUT, LEVELS
from ..ports.port import Port

PATH = click.Path(path_type=Path, readable=False)
SIZE = click.IntRange(1, 2**53 - 1)


def duration(text: str) -> float:
    if not 0 < float(text) <= 1_000_000:  # written so that "nan" fails too
        raise ValueError("give a number of seconds above 0, and up to 1,000,000")
    return float(text)


encoding_option = click.option("--encoding", type=click.Choice(list(ENCODINGS)), default="gpt2")
timeout_option = click.option(
    "--timeout",
    type=duration,
    default=DEFAULT_TIMEOUT,
    metavar="SECONDS",
    help="The time for each request.",
)
ports_argument = click.argument("names", nargs=-1, metavar="[PORT]... [-- COMMAND...]")
arg_option = click.option(
    "--arg",
    "hints",
    multiple=True,
    metavar="NAME=VALUE",
    help="For FILE:NAME: a parameter's role, such as n=length, or its value.",
)
level_option = click.option(
    "--level",
    type=click.Choice(LEVELS),
    help="values sends valid input only.  [default: values for FILE:NAME, else full]",
)
known_failures_option = click.option(
    "--known-failures", type=PATH, metavar="FILE", help="Cases that may fail, and why."
)
force_option = click.option("--force", is_flag=True, help="Replace files that are not ours.")


class WithAdapter(click.Command):
    """Everything after `--` is a command to run, even if it starts with `python`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args:
            at = args.index("--")
            args, ctx.meta["adapter"] = args[:at], tuple(args[at + 1 :])
            if not ctx.meta["adapter"]:
                raise click.UsageError("give a command after --", ctx)
        return super().parse_args(ctx, args)


def chosen_ports(names: tuple[str, ...], hints: tuple[str, ...] = ()) -> list[Port]:
    argv = click.get_current_context().meta.get("adapter")
    ports = [Port.parse(name) for name in dict.fromkeys(names)]
    ports += [Port(argv=argv)] if argv else []
    if hints and not any(port.source for port in ports):
        raise click.UsageError("--arg goes with FILE:NAME")
    return [replace(port, hints=hints) for port in ports] or [Port("python"), Port("php")]
