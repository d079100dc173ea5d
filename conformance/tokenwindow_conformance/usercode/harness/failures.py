"""What can go wrong inside the user's code, and how it is told."""

import dis
import re
import signal
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

TICK = 0.02
_COPY = re.compile(r"[^\s'\"(]*/tokenwindow-\w+/\w+/copy")  # users know their own paths
_NOT_THE_USERS = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[2]), "<frozen")


class Unsupported(Exception):
    """The form of the code cannot take this request at all."""


class TooSlow(Exception):
    """No answer came in time, which says nothing of whether it would have been right."""


class Fault(Exception):
    """A failure that is already in words."""

    def __init__(self, message: str, deliberate: bool = False) -> None:
        super().__init__(message)
        self.deliberate = deliberate


class Unreadable(Fault):
    """The code raised nothing, but what it gave is not an answer."""


class Endless(BaseException):
    """Not an Exception, so that a loop's own `except Exception` does not swallow it."""


class Undecided(BaseException):
    """We cannot tell what code would run. That is no fault of the code's, and none may catch it."""


FAILURES = (Exception, SystemExit, Endless)


def is_users(file: str) -> bool:
    return "-packages" not in file and not file.startswith(_NOT_THE_USERS)


def explain(error: BaseException) -> str:
    """An exception in one line, with the last line of the user's own that it passed through."""
    if isinstance(error, Fault | Unsupported | Endless):
        message = str(error)
    else:
        message = f"{type(error).__name__}: {error}".removesuffix(": ")
    message = " ".join(_COPY.sub("", message).split())[:300]
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.lineno]
    own = [frame for frame in frames if is_users(frame.filename) and frame.filename[0] != "<"]
    return f"{message} ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else message


def is_deliberate(error: BaseException) -> bool:
    """Whether it came from a `raise` or an `assert`, and not from an operation that broke."""
    if isinstance(error, Fault | Endless | SystemExit):
        return getattr(error, "deliberate", isinstance(error, SystemExit))
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return bool(last and dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS")


def is_refusal(error: BaseException) -> bool:
    """Whether the user's own `raise` or `assert` made it. Libraries raise on purpose too."""
    frames = traceback.extract_tb(error.__traceback__)
    return is_deliberate(error) and (isinstance(error, Fault) or is_users(frames[-1].filename))


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """It counts processor time outside imports, so a busy machine does not trip it."""
    if not hasattr(signal, "setitimer"):  # on Windows, the runner's own timeout ends a loop
        yield
        return
    left = seconds

    def tick(_: int, frame: FrameType | None) -> None:
        nonlocal left
        files = (caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame))
        if not any(file.startswith("<frozen importlib") for file in files):
            left -= TICK
        if left < 0:
            raise Endless("it did not finish, and was stopped: is there an endless loop?")

    signal.signal(signal.SIGVTALRM, tick)
    signal.setitimer(signal.ITIMER_VIRTUAL, TICK, TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
