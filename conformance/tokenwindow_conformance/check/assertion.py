"""`assert_conforms`: the same check and the same report, from a test."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ..errors import CannotRun
from ..fixtures.read import BUNDLED, Suite
from ..ports.port import Port
from ..terminal import printable
from ..usercode.python.live import port_of
from .known_failures import KnownFailures, read_known_failures
from .plan import DEFAULT_CONVENTION, DEFAULT_TIMEOUT, Plan
from .report.screen import lines
from .runner import run_port


def assert_conforms(
    thing: object,
    convention: str = DEFAULT_CONVENTION,
    level: str | None = None,
    fixtures: str | PathLike[str] | None = None,
    *,
    known_failures: str | PathLike[str] | None = None,
    args: Mapping[str, object] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> None:
    """Fail, with the report as the message, unless `thing` passes `tokenwindow check`.

    `thing` is a class, a function or a tokenizer, or a port as the command takes it. The other
    arguments are the command's options, and `args={"n": "length"}` is `--arg n=length`.
    """
    __tracebackhide__ = True  # pytest then shows the user's line, not ours
    hints = tuple(f"{name}={value}" for name, value in (args or {}).items())
    try:
        suite = Suite(Path(fixtures) if fixtures else BUNDLED)
        known = (
            read_known_failures(Path(known_failures), suite) if known_failures else KnownFailures()
        )
        plan = Plan(suite, level, convention, known=known, timeout=timeout)
        with _port(thing) as port:
            run = run_port(replace(port, hints=hints), plan)
    except CannotRun as error:
        raise AssertionError("\n".join(error.lines("could not run: "))) from None
    if run.exit_status:
        raise AssertionError("\n".join(printable(text) for text, _ in lines([run])))


def _port(thing: object) -> AbstractContextManager[Port]:
    return nullcontext(Port.parse(thing)) if isinstance(thing, str) else port_of(thing)
