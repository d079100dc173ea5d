"""`tokenwindow check`."""

import re
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import click

from tokenwindow_reference.tables import CONVENTIONS

from ..check import baseline
from ..check.known_failures import KnownFailures, read_entries, read_known_failures
from ..check.plan import DEFAULT_CONVENTION, Plan
from ..check.report import screen
from ..check.report.files import FORMATS
from ..check.report.progress import watching
from ..check.run import Run
from ..check.runner import run_port
from ..errors import CannotRun
from ..fixtures.read import BUNDLED, Suite
from ..fixtures.third_party import verify_present_files
from ..outputs import Output
from ..ports.connection import WAKE_SECONDS
from ..ports.port import Port
from ..terminal import say
from . import (
    PATH,
    WithAdapter,
    arg_option,
    chosen_ports,
    force_option,
    known_failures_option,
    level_option,
    ports_argument,
    timeout_option,
)
from .setup import profile_option

# An adapter is idle until its thread has a turn, and by default that can take 5 ms a request.
SWITCH_SECONDS = 0.0002
Command = TypeVar("Command", bound=Callable[..., int])


def _outdate(_: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """First of all, so that however this run ends, an earlier pass is not taken for its own."""
    if path and path.is_file():
        write, ours = FORMATS[str(option.name)]
        unfinished = Run(Port("tokenwindow"), obstacle=["the run did not finish"])
        with suppress(CannotRun):  # not ours: that is refused later, unless --force is given
            Output(path, ours).write(write([unfinished]))
    return path


def _report_option(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(
        name, type=PATH, metavar="FILE", help=help, callback=_outdate, is_eager=True
    )


@click.command(cls=WithAdapter)
@ports_argument
@level_option
@click.option(
    "--convention",
    type=click.Choice(list(CONVENTIONS)),
    default=DEFAULT_CONVENTION,
    help="Whose way of cutting windows the code follows.",
)
@arg_option
@profile_option
@click.option(
    "--encoding",
    "encodings",
    multiple=True,
    metavar="NAME",
    help="Only this encoding, which the port must have. With --tokenizer: the port's name for it.",
)
@click.option(
    "-k",
    "patterns",
    multiple=True,
    metavar="PATTERN",
    help="Only IDs that hold this, or that match it if it has a *.",
)
@click.option("--only", type=PATH, metavar="FILE", help="Only the IDs that this file lists.")
@click.option("--fixtures", type=PATH, metavar="DIR", help="Cases from `emit` or `fuzz`.")
@click.option(
    "--tokenizer",
    type=PATH,
    metavar="PATH",
    help="Check against this tokenizer.json, or a model's folder.",
)
@click.option("--strict", is_flag=True, help="Fail unless every selected case ran and passed.")
@timeout_option
@known_failures_option
@click.option(
    "--write-known-failures",
    type=PATH,
    metavar="FILE",
    help="Write this run's failures as known ones.",
)
@_report_option("--json", "Write every outcome as JSON.")
@_report_option("--junit", "Write JUnit XML.")
@_report_option("--markdown", "Write a matrix of ports and stages.")
@force_option
def check(
    names: tuple[str, ...],
    level: str | None,
    convention: str,
    hints: tuple[str, ...],
    profiles: tuple[str, ...],
    encodings: tuple[str, ...],
    patterns: tuple[str, ...],
    only: Path | None,
    fixtures: Path | None,
    tokenizer: Path | None,
    strict: bool,
    timeout: float,
    known_failures: Path | None,
    write_known_failures: Path | None,
    force: bool,
    **reports: Path | None,
) -> int:
    """Check your code, or any port, against the golden cases.

    \b
        tokenwindow check dataset.py:MyDataset
        tokenwindow check --profile windows --strict -- node adapter.mjs
        tokenwindow check --tokenizer tokenizer.json -- ./adapter

    A PORT is FILE:NAME, a class or function in a .py, .ipynb, .php or .mjs file, which is then
    run; or python, php or reference; or an adapter's command, in quotes or after --. The default
    is python and php.
    """
    ports = chosen_ports(names, hints)
    if write_known_failures and len(ports) > 1:
        raise click.UsageError("--write-known-failures takes one port")
    if tokenizer and (fixtures or len(encodings) > 1 or any(port.bundled for port in ports)):
        raise click.UsageError(
            "--tokenizer goes with your own port, one --encoding at most, and no --fixtures"
        )
    wanted = {kind: path for kind, path in reports.items() if path}
    _refuse_shared_paths([*wanted.values(), write_known_failures or known_failures, only])
    outputs = {kind: Output(path, FORMATS[kind][1], force) for kind, path in wanted.items()}

    verify_present_files()
    if tokenizer:
        from ..tokenizer_suites.suite import cached_suite  # slow to import

        fixtures = cached_suite(tokenizer, *encodings)
    suite = Suite(fixtures or BUNDLED)
    known = read_known_failures(known_failures, suite) if known_failures else KnownFailures()
    plan = Plan(
        suite,
        level,
        convention,
        patterns,
        known,
        timeout,
        strict,
        profiles=tuple(dict.fromkeys(profiles)),
        encodings=encodings,
        only=only,
        tokenizer=tokenizer,
    )
    if write_known_failures:
        runs = [_record(ports[0], plan, write_known_failures, force)]
    else:
        runs = _run_all(ports, plan)
    try:
        for kind, output in outputs.items():
            output.write(FORMATS[kind][0](runs))
    finally:
        screen.show(runs)
    if write_known_failures and not runs[0].obstacle:
        say(f"wrote {write_known_failures}: give it to --known-failures")
    return max(run.exit_status for run in runs)


def _refuse_shared_paths(paths: list[Path | None]) -> None:
    places = [path.resolve() for path in paths if path and (path.is_file() or not path.exists())]
    for place in places:
        if places.count(place) > 1:
            raise CannotRun(f"{place} is named twice, and would be overwritten")


def _run_all(ports: list[Port], plan: Plan) -> list[Run]:
    sys.setswitchinterval(SWITCH_SECONDS)
    pool = ThreadPoolExecutor()  # not closed, or an interrupt would wait for its threads
    with watching() as watch:
        runs = [pool.submit(run_port, port, plan, watch) for port in ports]
        return [_result(run) for run in runs]


def _result(run: Future[Run]) -> Run:
    while not run.done():
        wait([run], WAKE_SECONDS)
    return run.result()


def _record(port: Port, plan: Plan, path: Path, force: bool) -> Run:
    output = Output(path, re.escape(baseline.HEADER), force)
    earlier = plan.known.entries
    if not earlier and path.is_file():
        with suppress(CannotRun):  # empty, or replaced by force
            earlier = read_entries(path)
    kept = KnownFailures([entry for entry in earlier if entry.answers is None])
    [run] = _run_all([port], replace(plan, known=kept, recording=True))
    if not run.obstacle:
        output.write(baseline.baseline(run, earlier))
    return run
