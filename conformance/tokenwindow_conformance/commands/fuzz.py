"""`tokenwindow fuzz`."""

from dataclasses import replace
from pathlib import Path

import click

from tokenwindow_reference import Tokenizer
from tokenwindow_reference.tables import ENCODINGS

from ..check.diagnosing import diagnose
from ..check.known_failures import KnownFailures, read_known_failures
from ..check.plan import Plan
from ..check.report.screen import failure
from ..check.run import Run
from ..diagnosis.group import after_earlier_requests
from ..fixtures.case import Case
from ..fixtures.outcome import Outcome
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
@click.option(
    "--encoding", metavar="NAME", help="gpt2, or with --tokenizer the port's name for it."
)
@click.option(
    "--tokenizer", type=PATH, help="Compare with this tokenizer.json, or a model's folder."
)
@level_option
@arg_option
@known_failures_option
@timeout_option
def fuzz(
    names: tuple[str, ...],
    seed: int,
    seconds: float,
    out: Path,
    encoding: str | None,
    tokenizer: Path | None,
    level: str | None,
    hints: tuple[str, ...],
    known_failures: Path | None,
    timeout: float,
) -> int:
    """Compare a port with the reference on seeded random input.

    \b
        tokenwindow fuzz --seconds 60 -- ./adapter
        tokenwindow fuzz --tokenizer tokenizer.json -- ./adapter

    A disagreement is shrunk, and saved as a case that `check --fixtures` replays.
    """
    from ..fuzz.fuzzer import Fuzzer  # these are slow to import
    from ..fuzz.oracles import of_reference, of_tokenizer
    from ..tokenizer_suites.suite import cached_suite

    ports, encodings = chosen_ports(names, hints), (encoding,) if encoding else ()
    if tokenizer and any(port.bundled for port in ports):
        raise click.UsageError("--tokenizer goes with your own port")
    if not tokenizer and encoding not in (None, *ENCODINGS):
        raise click.UsageError(f"--encoding is one of {', '.join(ENCODINGS)}")
    if tokenizer:
        suite = Suite(cached_suite(tokenizer, *encodings))
        oracle = of_tokenizer(tokenizer, str(suite.encoding))
    else:
        suite, oracle, encodings = Suite(), of_reference(encoding or "gpt2"), ()
        Tokenizer(encoding or "gpt2")  # a missing vocabulary is reported before the search
    known = read_known_failures(known_failures, suite) if known_failures else KnownFailures()
    plan = Plan(
        suite, level, known=known, timeout=timeout, encodings=encodings, tokenizer=tokenizer
    )

    def report(run: Run, found: Outcome, earlier: list[Case] | None) -> None:
        assert run.greeting
        save([*(earlier or []), found.case], out, suite, plan.own_encoding(run.greeting))
        run.outcomes = [found]
        run.plan = replace(plan, suite=Suite(out), encodings=(), tokenizer=None)
        groups = diagnose(run)
        group = after_earlier_requests(groups) if earlier else groups[0]
        group.rerun = run.plan.rerun(run.port, found.case)
        group.earlier = [case.id for case in earlier or []]
        for text, style in failure(run, group):
            say(text, style)
        if earlier is None:
            say("  it did not fail in the same way again, so the rerun may pass")

    def agrees_throughout(port: Port) -> bool:
        if known.entries:
            say("first checking the known failures, to learn what they excuse", stderr=True)
        with plan.connect(port) as connection:
            run = Run(port, connection.greeting, plan=plan)
            fuzzer = Fuzzer(connection, run, oracle, seed)
            finding = fuzzer.search(seconds)
            asked = counted(fuzzer.asked.total(), "request")
            if finding:
                report(run, *fuzzer.reduce(finding))
                say(f"{run.name}: disagrees with {oracle.name} after {asked}; saved in {out}")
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

    earlier_findings(out, suite)  # a folder that cannot take a finding is refused before the search
    verdicts = [agrees_throughout(port) for port in ports]
    return int(not all(verdicts))
