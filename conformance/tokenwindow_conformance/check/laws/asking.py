"""Deciding which laws a run ends with."""

from tokenwindow_reference.tables import ENCODINGS

from ...ports.connection import Connection
from ...protocol.greeting import Greeting
from ..run import Run
from .result import Laws
from .wording import is_mild


def is_own_tokenizer(run: Run, greeting: Greeting) -> bool:
    """No golden case is for such a one."""
    is_own = "encode" in greeting.ops and not ENCODINGS.keys() & greeting.encodings
    return is_own and _applies(run)


def hold_to_laws(run: Run, connection: Connection) -> Laws | None:
    """After wrong answers the laws would only say the same again, unless those were mild."""
    if not _applies(run) or run.is_too_slow or (run.failures and not is_mild(run)):
        return None
    if is_own_tokenizer(run, connection.greeting):
        from .tokenizer import laws_of_tokenizer

        return laws_of_tokenizer(connection, lambda: run.plan.connect(run.port))
    if "drive" in connection.greeting.ops:
        from .windows import laws_of_windows  # audit is slow to import

        return laws_of_windows(run, connection)
    return None


def _applies(run: Run) -> bool:
    plan = run.plan
    return bool(run.port.source) and plan.suite.standard.is_golden and not plan.is_filtered
