"""Finding NAME in a Python file. The user's other modules are run as sparingly as that one."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from ..harness.failures import is_users
from ..harness.unclear import no_such_name
from .script import Program, Script
from .statements import DEFINITIONS


class Project(Loader):
    """A finder and loader for sys.meta_path, which makes a Script of each module of the user's."""

    def __init__(self, file: Path, program: Program) -> None:
        self._program = program
        # A project is run from its own folder, from its top, or from a folder between the two.
        self._roots = [program.copy.started_in, *(p for p in file.parents[:4] if p.name)]
        sys.path += [str(path) for root in self._roots for path in (root, root / "src")]
        for name, module in list(sys.modules.items()):  # those of an earlier try
            if isinstance(getattr(vars(module).get("__spec__"), "loader", None), Project):
                del sys.modules[name]
        sys.meta_path[:] = [finder for finder in sys.meta_path if not isinstance(finder, Project)]
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        folders = (Path(entry).absolute() for entry in path or sys.path)
        spec = PathFinder.find_spec(name, [str(self._program.copy.original(f)) for f in folders])
        if spec and str(spec.origin).endswith(".py") and self._is_users(spec):
            spec.loader = self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        self._start(Script(module, Path(str(module.__file__)), self._program), module)

    def load(self, file: Path, name: str) -> Any:
        module = module_from_spec(ModuleSpec(f"{_package(file)}.{file.stem}", None))
        sys.modules[module.__name__] = module
        script = Script(module, file, self._program)
        # A module with relative imports is part of a package, whose folder Python would not search.
        if not any(getattr(node, "level", 0) for node in script.imports):
            sys.path.insert(0, str(file.parent))
        self._start(script, module)
        first, *rest = name.split(".")
        pattern = re.compile(rf"(?m)^\s*(class|def) {re.escape(first)}\b")
        broken = [why for text, why in script.broken_cells if first and pattern.search(text)]
        if not any(first in statement.binds for statement in script.statements):
            nodes = [statement.node for statement in script.statements]
            defined = [node.name for node in nodes if isinstance(node, DEFINITIONS)]
            raise no_such_name(file, name, defined, broken)
        remarks = [f"a cell that defines {first} was skipped: {why}" for why in broken]
        self._program.arguments.remarks += remarks
        return reduce(getattr, rest, script.attribute(first))

    def _start(self, script: Script, module: ModuleType) -> None:
        """Reads the user's modules that it imports, as their statements may change its names."""
        script.run_calls("sys.path.")
        for node in script.imports:
            origin = "." * getattr(node, "level", 0) + (getattr(node, "module", None) or "")
            dot = "." if origin.strip(".") else ""
            for name in filter(None, [origin, *(origin + dot + n.name for n in node.names)]):
                with suppress(Exception):  # it may not be a module, or not be needed
                    if name[0] == "." or self._is_users(self.find_spec(name.split(".")[0], None)):
                        import_module(name, module.__package__)
        self._program.add(script)

    def _is_users(self, spec: ModuleSpec | None) -> bool:
        if not spec or spec.name.startswith("tokenwindow"):
            return False
        place = spec.origin or next(iter(spec.submodule_search_locations or []), "")
        return is_users(place) and any(map(Path(place).is_relative_to, self._roots))


def _package(file: Path) -> str:
    """Makes the folders above the file into packages, so that its relative imports work."""
    name = ""
    for folder in reversed(file.parents[:4]):
        name = f"{name}.{folder.name.replace('.', '_')}" if name else "_checked"
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[name] = module_from_spec(spec)
    return name
