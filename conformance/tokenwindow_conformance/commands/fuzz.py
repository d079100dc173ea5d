"""`tokenwindow fuzz`."""

from dataclasses import replace
from pathlib import Path

import click

from ..check.known_failures import KnownFailures, read_known_failures
from ..check.plan import Plan
from ..check.report.screen import failure
from ..check.run import Run
from ..diagnosis import group_failures
from ..fixtures.read import Suite
from ..fuzz.findings import earlier_findings, save
from ..ports.port import Port
from ..ports.replies import Breakdown
from ..terminal import counted, say
from . import (
    PATH,
    WithAdapter,
    arg_option,
    chosen_ports,
    duration,
    encoding_option,
    known_failures_option,
    level_option,
    ports_argument,
    timeout_option,
)


@click.command(cls=WithAdapter)
@ports_argument
@click.option("--seed", type=int, default=0, help="The same seed asks the same questions.")
@click.option("--seconds", type=duration, default=30, metavar="N", help="The time for each port.")
@click.option("--out", type=PATH, default="fuzz-failures", metavar="DIR", help="For findings.")
@encoding_option
@level_option
@arg_option
@known_failures_option
@timeout_option
def fuzz(
    names: tuple[str, ...],
    seed: int,
    seconds: float,
    out: Path,
    encoding: str,
    level: str | None,
    hints: tuple[str, ...],
    known_failures: Path | None,
    timeout: float,
) -> int:
    """Compare a port with the reference on seeded random input.

    A disagreement is shrunk, and saved as a case that `check --fixtures` replays.
    """
    from ..fuzz.fuzzer import Fuzzer  # hypothesis is slow to import

    known = read_known_failures(known_failures, Suite()) if known_failures else KnownFailures()
    plan = Plan(level=level, known=known, timeout=timeout)

    def agrees_throughout(port: Port) -> bool:
        if known.entries:
            say("first checking the known failures, to learn what they excuse", stderr=True)
        with port.connect(timeout) as connection:
            run = Run(port, connection.greeting, plan=plan)
            fuzzer = Fuzzer(connection, run, encoding, seed)
            finding = fuzzer.search(seconds)
            asked = counted(fuzzer.asked.total(), "request")
            if finding:
                save(finding.case, out)
                run.outcomes, run.plan = [finding], replace(plan, suite=Suite(out))
                for text, style in failure(run, group_failures(run)[0]):
                    say(text, style)
                say(f"{run.name}: disagrees with the reference after {asked}; saved in {out}")
                return False
            try:
                connection.finish()
            except Breakdown as error:
                say(f"{run.name}: {error}")
                return False
        say(f"{run.name}: no disagreement in {asked} of {counted(len(fuzzer.asked), 'operation')}")
        for line in [*connection.greeting.notes, *run.limits]:
            say(f"  {line}")
        if run.level == "values":
            say("  only valid input was sent")
        return True

    earlier_findings(out)  # a folder that cannot take a finding is refused before the search
    verdicts = [agrees_throughout(port) for port in chosen_ports(names, hints)]
    return int(not all(verdicts))
