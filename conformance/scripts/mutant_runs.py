"""Putting golden cases to a private copy of an implementation, in a fork that may die."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator
from compileall import compile_dir
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from py_compile import PycInvalidationMode
from tempfile import TemporaryDirectory

import numpy  # noqa: F401 (imported once, for every fork)
import tiktoken  # noqa: F401

from tokenwindow_conformance.fixtures.case import Case
from tokenwindow_conformance.ports.connection import Connection
from tokenwindow_conformance.ports.php import find_php, php_command
from tokenwindow_conformance.ports.python_calls import answer
from tokenwindow_conformance.protocol.messages import Json

ROOT = Path(__file__).parents[2]
FOLDERS = {
    "reference": "python/tokenwindow_reference",
    "python": "python/tokenwindow",
    "php": "php_port/src",
}
BY_CONTENT = PycInvalidationMode.CHECKED_HASH  # a mutant may have its original's size and time
MEMORY_BYTES = 3 << 30
STILLBORN, SURVIVED = -1, -2  # any other fate is the index of the case that killed the mutant
METHOD_START = re.compile(r"^    (\{|\).*\{)$", re.M)  # as PSR-12 lays it out
NOTE_METHOD = r"\g<0> $GLOBALS['used'][basename(__FILE__, '.php') . '.' . __FUNCTION__] = 1;"
LIST_USED = """<?php $used = [];
register_shutdown_function(fn () => file_put_contents(__DIR__ . '/used.json', json_encode([
    ...array_keys($GLOBALS['used']),
    ...array_map(fn ($file) => basename($file, 'php'), get_included_files()),
])));"""

Ask = Callable[[str, Json], Json]


class Copy:
    """With `tracing`, it is not for mutants, but notes which of its functions are called."""

    def __init__(self, name: str, tracing: bool = False) -> None:
        self._name, self._tracing, self._scratch = name, tracing, TemporaryDirectory()
        self._root = Path(self._scratch.name)
        top = FOLDERS[name].partition("/")[0]
        shutil.copytree(ROOT / top, self._root / top, ignore=shutil.ignore_patterns("__pycache__"))
        compile_dir(self._root / FOLDERS[name], quiet=1, invalidation_mode=BY_CONTENT)
        (self._root / "fixtures").symlink_to(ROOT / "fixtures")
        (self._root / "list_used.php").write_text(LIST_USED * tracing)
        for file in self._root.glob("php_port/src/**/*.php") if tracing else []:
            file.write_text(METHOD_START.sub(NOTE_METHOD, file.read_text("utf-8")), "utf-8")

    def places_used(self, cases: list[Case]) -> set[str]:
        """FILE.FUNCTION for each call that these cases make, and FILE. for each file loaded."""
        if (end := self._forked(cases, 600)) != SURVIVED:
            sys.exit(f"{self._name} fails unchanged: {cases[max(end, 0)].id}")
        return set(json.loads((self._root / "used.json").read_bytes()))

    def fate(self, file: Path, source: str, cases: list[Case], seconds: int) -> int:
        copy = self._root / file.relative_to(ROOT)
        copy.write_text(source, encoding="utf-8")
        try:
            lint = [find_php(), "-n", "-l", str(copy)]
            if self._name == "php" and subprocess.run(lint, capture_output=True).returncode:
                return STILLBORN
            return self._forked(cases, seconds)
        finally:
            shutil.copy(file, copy)

    def _forked(self, cases: list[Case], seconds: int) -> int:
        """The fork notes each step before it takes it, for a mutant may loop or eat all memory."""
        progress = self._root / "progress"
        if child := os.fork():
            os.waitpid(child, 0)
            return int(progress.read_text().split()[-1])
        try:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # where a mutant makes tiktoken panic
            note = partial(print, file=progress.open("w"), flush=True)
            note(STILLBORN if self._name != "php" else 0)
            with (self._php if self._name == "php" else self._python)(seconds) as ask:
                for index, case in enumerate(cases):
                    note(index)
                    if not case.accepts(ask(case.op, case.args)):
                        raise AssertionError(case.id)
            note(SURVIVED)
        finally:
            os._exit(0)

    @contextmanager
    def _php(self, seconds: int) -> Iterator[Ask]:
        settings = [
            f"auto_prepend_file={self._root}/list_used.php",
            f"max_execution_time={seconds}",
        ]
        adapter_file = self._root / "php_port/bin/adapter.php"
        command = [*php_command(), *(f"-d{setting}" for setting in settings), str(adapter_file)]
        with Connection(command, 600) as adapter:
            yield lambda op, args: adapter.ask(op, args)[0]
            adapter.finish()

    @contextmanager
    def _python(self, seconds: int) -> Iterator[Ask]:
        package, used = Path(FOLDERS[self._name]).name, set()
        for module in [name for name in sys.modules if name.partition(".")[0] == package]:
            del sys.modules[module]
        sys.path.insert(0, str(self._root / "python"))
        sys.dont_write_bytecode = True
        warnings.simplefilter("ignore")
        if self._tracing:
            sys.settrace(lambda frame, *_: used.add(frame.f_code))
        signal.setitimer(signal.ITIMER_PROF, seconds)
        library = import_module(package)

        def ask(op: str, args: Json) -> Json:
            signal.setitimer(signal.ITIMER_PROF, seconds)
            return answer(library, op, args)

        yield ask
        sys.settrace(None)
        ours = [code for code in used if code.co_filename.startswith(str(self._root))]
        places = [f"{Path(c.co_filename).stem}.{c.co_name.removesuffix('<module>')}" for c in ours]
        (self._root / "used.json").write_text(json.dumps(places))
