"""Getting hold of NAME, wherever it lives."""

from functools import partial
from pathlib import Path
from typing import Any

from ..errors import CannotRun
from ..protocol.messages import Json
from .foreign import remote
from .foreign.bridge import Bridge
from .harness.arguments import Arguments
from .harness.failures import FAILURES, time_limit
from .harness.roles import Literal
from .harness.stand_ins import Tokenizer
from .kinds import is_tokenizer
from .python import live
from .python.project import Project
from .python.script import Program
from .sandbox.project_copy import ProjectCopy

LOAD_SECONDS = 30


def subject_of(order: Json, arguments: Arguments, copy: ProjectCopy) -> Any:
    """Tokenizer libraries are stood in for, unless it is a tokenizer that we are to check."""
    Tokenizer.replaces_libraries, Tokenizer.made = True, 0
    try:
        subject = load(order, arguments, copy)
        if not is_tokenizer(subject, order["name"]):
            return subject
    except FAILURES:
        if not Tokenizer.made:
            raise
    Tokenizer.replaces_libraries = False
    must_load = Tokenizer.made or isinstance(subject, remote.Remote)
    return load(order, arguments, copy) if must_load else subject


def load(order: Json, arguments: Arguments, copy: ProjectCopy) -> Any:
    """Afresh, with nothing left of an earlier load."""
    file, name = Path(order["file"]), order["name"]
    arguments.forget_code()
    hinted = (hint.value for hint in arguments.hints.values() if isinstance(hint, Literal))
    copy.bring(value for value in hinted if isinstance(value, str))
    try:
        file.open("rb").close()
    except OSError as error:
        raise CannotRun(f"cannot read {file.name}: {error.strerror}") from None
    if not order["pickled"] and file.suffix.lower() not in (".py", ".ipynb"):
        bridge = Bridge(file, name, copy)
        for variable, own in bridge.numbers.items():
            arguments.settable.append((variable.lstrip("$"), own, partial(bridge.assign, variable)))
        return remote.load(bridge)
    project = Project(Path(order["home"]), Program(name.partition(".")[0], arguments, copy))
    with time_limit(LOAD_SECONDS):
        if not order["pickled"]:
            return project.load(file, name)
        subject = live.load(file, copy, arguments.words)
    for names, key in live.globals_read_by(subject):
        arguments.settable.append((key, names[key], partial(names.__setitem__, key)))
    return subject
