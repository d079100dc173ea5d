"""Getting hold of NAME, wherever it lives."""

from functools import partial
from pathlib import Path
from typing import Any

from ..errors import CannotRun
from ..protocol.messages import Json
from .foreign import remote
from .foreign.bridge import Bridge
from .harness.guard import FAILURES
from .harness.roles import Literal
from .harness.scratch import Scratch
from .harness.stand_ins import Tokenizer
from .harness.supply import Supply
from .kinds import is_tokenizer
from .native import live, python_file


class Loading:
    def __init__(self, order: Json, supply: Supply, scratch: Path) -> None:
        self._file, self._name = Path(order["file"]).resolve(), order["name"]
        self._is_pickled, self._supply, self._folder = order["pickled"], supply, Path.cwd()
        self.scratch = Scratch(scratch, [self._folder, self._file.parent])
        values = [hint.value for hint in supply.hints.values() if isinstance(hint, Literal)]
        self.scratch.bring(value for value in values if isinstance(value, str) and value)

    def subject(self) -> Any:
        """Tokenizer libraries are stood in for, unless it is a tokenizer that we are to check."""
        try:
            subject = self._load()
            if not is_tokenizer(subject, self._name):
                return subject
        except FAILURES:
            if not Tokenizer.made:
                raise
        Tokenizer.replaces_libraries = False
        for forget in self._supply.forgetters:
            forget()
        return self._load() if Tokenizer.made or isinstance(subject, remote.Remote) else subject

    def _load(self) -> Any:
        try:
            self._file.open("rb").close()
        except OSError as error:
            raise CannotRun(f"cannot read {self._file.name}: {error.strerror}") from None
        if self._is_pickled:
            subject = live.load(self._file)
            for names, name in live.globals_read_by(subject):
                self._supply.settable.append((name, names[name], partial(names.__setitem__, name)))
            return subject
        if self._file.suffix.lower() in (".py", ".ipynb"):
            return python_file.load(
                self._file, self._name, self._folder, self._supply, self.scratch
            )
        bridge = Bridge(self._file, self._name, self.scratch)
        for name, own in bridge.numbers.items():
            self._supply.settable.append((name.lstrip("$"), own, partial(bridge.assign, name)))
        return remote.load(bridge)
