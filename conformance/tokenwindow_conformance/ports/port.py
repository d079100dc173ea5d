"""A port, as the runner knows it: a command."""

import json
import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import CannotRun
from ..protocol.messages import Json
from . import memory_folder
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
    defined_in: str | None = None  # set if the file holds a live object, which came from there

    @property
    def pickled(self) -> bool:
        return self.defined_in is not None


@dataclass(frozen=True)
class Port:
    bundled: str | None = None
    argv: tuple[str, ...] = ()
    source: Source | None = None
    convention: str = "book"
    hints: tuple[str, ...] = ()  # each NAME=VALUE, as given to --arg
    is_judged: bool = True  # or else its answers are only recorded or compared, just as they are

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
        _refuse_other_files(text)
        try:
            argv = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
        except ValueError as error:
            raise CannotRun(f"cannot read the command {text}: {str(error).lower()}") from None
        if not argv:
            raise CannotRun(f"a port is {', '.join(BUNDLED_PORTS)}, FILE:NAME or a quoted command")
        return cls(argv=tuple(argv))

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
            return _python("usercode.adapter", "main", json.dumps(self.order()))
        if self.bundled == "php":
            scratch = ["-d", f"sys_temp_dir={folder}"] if (folder := memory_folder()) else []
            return [*php_command(), *scratch, str(PHP_PORT / "bin" / "adapter.php")]
        if self.bundled:
            return _python("ports.python_adapter", "serve_library", self.bundled)
        return list(self.argv)

    def order(self) -> Json:
        """What our adapter is told about the user's code."""
        assert self.source
        return {
            "file": str(Path(self.source.file).resolve()),
            "home": str(Path(self.source.defined_in or self.source.file).resolve()),
            "name": self.source.name,
            "pickled": self.source.pickled,
            "title": self.name,
            "convention": self.convention,
            "hints": self.hints,
            "is_judged": self.is_judged,
            "scratch": str(scratch_folder()),
        }

    def connect(self, timeout: float) -> Connection:
        return Connection(self.command(), timeout, start_time=IMPORT_TIME if self.source else 0)

    def on_command_line(self) -> str:
        """The port and its hints, as `tokenwindow check` would be given them."""
        if self.source:
            hints = [word for hint in self.hints for word in ("--arg", hint)]
            return shlex.join([str(self.name), *hints])
        return self.bundled or f"-- {shlex.join(self.argv)}"


def scratch_folder() -> Path:
    return Path(_scratch().name).resolve()


@cache
def _scratch() -> TemporaryDirectory[str]:
    """It is ours to remove at exit, as an adapter that is killed cannot tidy up."""
    return TemporaryDirectory(prefix="tokenwindow-", ignore_cleanup_errors=True)


def _refuse_other_files(text: str) -> None:
    """As a command, these would only get "No such file" or "Permission denied"."""
    file = text.rpartition(":")[0]
    if os.path.isdir(text) and not shutil.which(text):  # noqa: PTH112
        raise CannotRun(
            f"{text} is a folder: name a class or function in it, as in data.py:MyDataset"
        )
    if os.path.isfile(file):  # noqa: PTH113
        advice = "write an adapter (docs/porting.md), and give its command after --"
        if Path(file).suffix.lower() in (".ts", ".mts", ".cts", ".tsx"):
            advice = "compile it to JavaScript, as with `npx tsc`, and check that file"
        raise CannotRun(
            f"FILE:NAME is for Python, notebooks, PHP and JavaScript: for {file}, {advice}"
        )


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
