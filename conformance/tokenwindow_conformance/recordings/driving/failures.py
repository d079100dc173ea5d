"""Turning what the user's code raises into one line that points at their own file."""

import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import tokenwindow

from ...errors import CannotRun

NOT_THE_USERS = (
    "<",
    str(Path(__file__).parents[2]),
    str(Path(tokenwindow.__file__).parent),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
)


@contextmanager
def users_code(doing: str) -> Iterator[None]:
    """`doing` opens the line, as in "importing train.py"."""
    try:
        yield
    except CannotRun as error:
        raise CannotRun(f"{doing}: {error}", *error.advice) from error.__cause__
    except SystemExit as error:
        raise CannotRun(
            f"{doing}: it exited with {error.code or 0!r}{_place_of(error)}",
            'if that is the script\'s own work, put it under `if __name__ == "__main__":`',
        ) from error
    except Exception as error:
        raise CannotRun(f"{doing}: {described(error)}") from error


def described(error: BaseException) -> str:
    # An error from a DataLoader's worker holds a whole traceback, which ends with the cause.
    lines = str(error).strip().splitlines() or [""]
    kind = type(error).__name__
    message = lines[-1] if "Traceback" in str(error) else lines[0]
    message = message.removeprefix(f"{kind}: ")[:300]
    return f"{kind}: {message}".removesuffix(": ") + _place_of(error)


def is_users(file: str) -> bool:
    return not file.startswith(NOT_THE_USERS)


def place_in(frames: Iterable[traceback.FrameSummary]) -> str:
    own = [frame for frame in frames if is_users(frame.filename)]
    return f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""


def _place_of(error: BaseException) -> str:
    return place_in(traceback.extract_tb(error.__traceback__))
