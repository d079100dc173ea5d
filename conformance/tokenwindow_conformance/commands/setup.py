"""`tokenwindow adapter`, `fetch`, `fixtures` and `install-php`."""

import os
import subprocess
import sys
from pathlib import Path

import click

from tokenwindow_reference.tables import ENCODINGS

from ..errors import CannotRun
from ..fixtures import third_party
from ..fixtures.read import Suite
from ..fixtures.selection import copy_of
from ..fixtures.write import write_folder
from ..ports import php
from ..ports.port import BUNDLED_PORTS, Port
from ..protocol.profiles import PROFILES
from ..terminal import counted, say
from . import PATH, force_option

profile_option = click.option(
    "--profile",
    "profiles",
    multiple=True,
    type=click.Choice(list(PROFILES)),
    help="Only the operations of this profile. Repeatable.",
)


@click.command()
@click.argument("name", type=click.Choice(BUNDLED_PORTS))
def adapter(name: str) -> None:
    """Run a bundled port's adapter on standard input and output.

    \b
        tokenwindow adapter reference < requests.jsonl
    """
    command = Port(name).command()
    if os.name == "nt":  # there, execvp neither quotes its arguments nor waits
        sys.exit(subprocess.call(command))
    os.execvp(command[0], command)


@click.command()
@click.option("--benchmark", is_flag=True, help="Also fetch the benchmark text.")
def fetch(benchmark: bool) -> None:
    """Download the third-party texts and vocabularies to the cache.

    \b
        tokenwindow fetch
    """
    from ..fixtures.fetch import fetch  # pooch is slow to import

    downloads = [*third_party.TEXTS.values(), *dict.fromkeys(third_party.VOCABULARIES.values())]
    if benchmark:
        downloads.append(third_party.BENCHMARK_TEXT)
    if not fetch(downloads, say):
        raise CannotRun("some files are still absent; `check` lists their cases as not run")


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@profile_option
@click.option(
    "--encoding",
    "encodings",
    multiple=True,
    type=click.Choice(list(ENCODINGS)),
    help="Only this encoding. Repeatable.",
)
@click.option("--flat", is_flag=True, help="Write one file an operation, with no placeholders.")
@force_option
def fixtures(
    folder: Path, profiles: tuple[str, ...], encodings: tuple[str, ...], flat: bool, force: bool
) -> None:
    """Copy the golden cases to DIR, for your own tests to read.

    \b
        tokenwindow fixtures testdata --profile tokenizer --encoding gpt2 --flat
    """
    suite = Suite()
    files = copy_of(suite, profiles, encodings, flat)
    write_folder(folder, files, suite.kind, force)
    size = f"{sum(map(len, files.values())) / 1e6:.1f} MB"
    say(f"copied {counted(Suite(folder).count, 'case')} to {folder} ({size})")


@click.command("install-php")
@click.option("--if-missing", is_flag=True, help="Do nothing if a PHP 8.2+ can be found.")
def install_php(if_missing: bool) -> None:
    """Put conda-forge's PHP in the cache, and print its path. It needs no root.

    \b
        tokenwindow install-php --if-missing
    """
    try:
        found = php.find_php() if if_missing else None
    except CannotRun:
        found = None
    say(found or str(php.install_php()))
