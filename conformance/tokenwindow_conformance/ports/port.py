"""A port, as the runner knows it: a command."""

import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import CannotRun
from ..usercode.native import live
from .connection import Connection
from .php import PHP_PORT, php_command

BUNDLED_PORTS = ("python", "php", "reference")
IMPORT_TIME = 60  # seconds for a file's own imports
FILE_AND_NAME = re.compile(r"(.+\.(?:py|ipynb|php|mjs|cjs|js))(?::([\w$.\\:]*))?", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """A class or function of the user's, which our own adapter serves."""

    file: str  # as the user wrote it
    name: str
    pickled: bool = False  # the file holds a live object


@dataclass(frozen=True)
class Port:
    bundled: str | None = None
    argv: tuple[str, ...] = ()
    source: Source | None = None
    convention: str = "book"
    hints: tuple[str, ...] = ()  # each NAME=VALUE, as given to --arg

    @classmethod
    def parse(cls, text: str) -> "Port":
        """The port that a bundled name, a FILE:NAME or a quoted command stands for."""
        if text in BUNDLED_PORTS:
            return cls(text)
        if match := FILE_AND_NAME.fullmatch(text):
            file, name = match.groups()
            if os.path.isfile(file) and (name is not None or not _is_program(file)):  # noqa: PTH113
                return cls(source=Source(file, name or ""))
            if name is not None and " " not in file:
                raise CannotRun(f"there is no file {file}")
        try:
            argv = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
        except ValueError as error:
            raise CannotRun(f"cannot read the command {text}: {str(error).lower()}") from None
        if not argv:
            raise CannotRun(f"a port is {', '.join(BUNDLED_PORTS)}, FILE:NAME or a quoted command")
        return cls(argv=tuple(argv))

    @classmethod
    @contextmanager
    def of_object(cls, thing: object) -> Iterator["Port"]:
        """A port that serves a copy of a live class, function or tokenizer."""
        with TemporaryDirectory(prefix="tokenwindow-") as folder:
            file = Path(folder, "object.pickle")
            live.save(thing, file)
            yield cls(source=Source(str(file), live.name_of(thing), pickled=True))

    @property
    def name(self) -> str | None:
        """What to call the port, where that is known before its greeting."""
        if not self.source:
            return self.bundled
        if self.source.pickled:
            return self.source.name
        return f"{self.source.file}:{self.source.name}".rstrip(":")

    def command(self) -> list[str]:
        if self.source:
            order = {"title": self.name, "convention": self.convention, "hints": self.hints}
            order["scratch"] = _scratch().name
            return _python("usercode.adapter", "main", json.dumps(vars(self.source) | order))
        if self.bundled == "php":
            return [*php_command(), str(PHP_PORT / "bin" / "adapter.php")]
        if self.bundled:
            return _python("ports.python_adapter", "serve_library", self.bundled)
        return list(self.argv)

    def connect(self, timeout: float) -> Connection:
        return Connection(self.command(), timeout, start_time=IMPORT_TIME if self.source else 0)

    def on_command_line(self) -> str:
        """The port and its hints, as `tokenwindow check` would be given them."""
        if self.source:
            hints = [word for hint in self.hints for word in ("--arg", hint)]
            return shlex.join([str(self.name), *hints])
        return self.bundled or f"-- {shlex.join(self.argv)}"


@cache
def _scratch() -> TemporaryDirectory[str]:
    """It is ours to remove at exit, as an adapter that is killed cannot tidy up."""
    return TemporaryDirectory(prefix="tokenwindow-", ignore_cleanup_errors=True)


def _is_program(file: str) -> bool:
    if not os.access(file, os.R_OK | os.X_OK):
        return False
    with Path(file).open("rb") as content:
        return content.read(2) == b"#!"


def _python(module: str, function: str, argument: str) -> list[str]:
    # Not -m: that would import a tokenwindow.py from the user's folder in place of ours.
    start = "import sys; sys.path[:] = filter(None, sys.path)"
    call = f"from tokenwindow_conformance.{module} import {function}; {function}({argument!r})"
    return [sys.executable, "-c", f"{start}; {call}"]
