"""Carrying a live Python object to the adapter's process."""

import io
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ...errors import CannotRun
from ...ports.port import Port, Source, scratch_folder
from ..harness.failures import is_users
from ..sandbox.project_copy import ProjectCopy

MOST_STRINGS = 2000  # a vocabulary is no list of file names


@contextmanager
def port_of(thing: object) -> Iterator[Port]:
    """A port that serves a copy of a live class, function or tokenizer."""
    name = str(getattr(thing, "__name__", type(thing).__name__))
    module = sys.modules.get(getattr(thing, "__module__", ""))
    home = getattr(module, "__file__", None)
    file = scratch_folder() / f"{id(thing)}.pickle"
    try:
        file.write_bytes(_pickled(thing))
    except Exception as error:
        raise CannotRun(
            f"{name} cannot be copied to another process ({error}): "
            "pass a function that makes what cannot be copied, or check it as FILE:NAME"
        ) from None
    try:
        defined_in = home if home and is_users(home) else name
        yield Port(source=Source(str(file), name, defined_in))
    finally:
        file.unlink(missing_ok=True)


def _pickled(thing: object) -> bytes:
    import cloudpickle  # few commands need it

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, value: object) -> tuple[bool, bytes] | None:
            """Paths are set apart, so that they can be made to lead to the project's copy."""
            if isinstance(value, Path) or (type(value) is str and value.isprintable()):
                return isinstance(value, Path), os.fsencode(value)
            return None

    registered = cloudpickle.list_registry_pickle_by_value()
    home = getattr(thing, "__module__", None)
    copied = [
        module
        for name, module in list(sys.modules.items())
        if name not in registered and _must_be_copied(name, module, home)
    ]
    for module in copied:
        cloudpickle.register_pickle_by_value(module)
    try:
        Pickler(pickled := io.BytesIO()).dump(thing)
        return pickle.dumps(
            ([str(Path(entry).absolute()) for entry in sys.path], pickled.getvalue())
        )
    finally:
        for module in copied:
            cloudpickle.unregister_pickle_by_value(module)


def load(file: Path, copy: ProjectCopy, words: set[str]) -> object:
    strings = []

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, saved: tuple[bool, bytes]) -> Path | str:
            strings.append(string := copy.redirected(os.fsdecode(saved[1])))
            return Path(string) if saved[0] else sys.intern(string)

    search_path, pickled = pickle.loads(file.read_bytes())
    sys.path[:] = dict.fromkeys(search_path + sys.path)
    thing = Unpickler(io.BytesIO(pickled)).load()
    copy.bring(strings[:MOST_STRINGS])
    words.update(strings)
    return thing


def globals_read_by(thing: object) -> Iterator[tuple[dict[str, Any], str]]:
    """Each global that a function or class of the user's may read, and the dict that holds it."""
    found: list[Any] = [thing]
    for item in found:
        more: list[Any] = []
        if isinstance(item, type):
            more = [*vars(item).values(), *item.__bases__]
        elif isinstance(item, FunctionType) and is_users(item.__code__.co_filename):
            codes = [item.__code__]
            for code in codes:
                codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
                for name in item.__globals__.keys() & code.co_names:
                    more.append(item.__globals__[name])
                    yield item.__globals__, name
        found += [new for new in more if isinstance(new, type | FunctionType) and new not in found]


def _must_be_copied(name: str, module: object, home: str | None) -> bool:
    """Whether importing a module afresh would fail, or would run the user's script again."""
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    if not isinstance(file, str) or not file.endswith(".py") or vars(module)["__name__"] != name:
        return False
    if not is_users(file) or name.startswith("tokenwindow"):
        return False
    # pytest loads test modules from folders that need not be on the path.
    is_test = "@pytest_ar" in vars(module)
    return name == home or is_test or not PathFinder.find_spec(name.partition(".")[0])
