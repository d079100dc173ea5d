"""The `tokenwindow` command. Exit status: 0 passed, 1 wrong, 2 could not run."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from .errors import CannotRun
from .ports.connection import end_all_adapters
from .terminal import say

STOP_SIGNALS = [
    number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")
]
GROUPS = {
    "Audit a training run": ("audit", "record"),
    "Check code or a port": ("check", "fuzz", "fixtures", "adapter"),
    "Guard against regressions": ("emit", "diff", "inspect"),
    "Learn": ("explain",),
    "Prepare data and tools": ("pack", "fetch", "install-php"),
}
IN_SETUP = ("adapter", "fetch", "fixtures", "install-php")  # the others have a module each


class _Commands(click.Group):
    """Lists the commands by use, and loads only the one that is run, to start sooner."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in GROUPS.values() for name in names]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(ctx):
            return None
        module = import_module(f".commands.{'setup' if name in IN_SETUP else name}", __package__)
        command: click.Command = getattr(module, name.replace("-", "_"))
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for use, names in GROUPS.items():
            found = [(name, self.get_command(ctx, name)) for name in names]
            with formatter.section(use):
                formatter.write_dl(
                    [(n.ljust(width), c.get_short_help_str(200)) for n, c in found if c]
                )


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(package_name="tokenwindow")
def commands() -> None:
    """Check how text becomes tokens, windows and batches: in a training run, or in a port.

    The exit status is 0 if it passed, 1 if it is wrong, and 2 if it could not be run.
    """


def _interrupt(*_: object) -> NoReturn:
    """As an exception, being told to stop lets drafts be removed and adapters be ended."""
    for number in STOP_SIGNALS:  # `timeout` signals twice, and the second would cut that short
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    gc.set_threshold(100_000)  # answers are millions of lists, and hold no cycles
    try:
        sys.exit(commands(prog_name="tokenwindow", standalone_mode=False))
    except click.ClickException as error:
        error.show()
    except click.Abort:
        end_all_adapters()
        with suppress(OSError):  # after a hang-up there is no terminal to tell
            say("tokenwindow: interrupted", stderr=True)
            sys.stderr.flush()
        os._exit(130)  # a worker thread may be waiting on an adapter
    except ValueError as error:
        if not (code := getattr(error, "code", None)):  # each library's own errors have one
            raise
        say(f"tokenwindow: {error} ({code})", stderr=True)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        say(f"tokenwindow: {place}{error.strerror or error}", stderr=True)
    except CannotRun as error:
        for line in error.lines("tokenwindow: "):
            say(line, stderr=True)
    except MemoryError:
        say("tokenwindow: out of memory", stderr=True)
    sys.exit(2)
