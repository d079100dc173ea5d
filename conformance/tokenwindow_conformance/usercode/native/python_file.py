"""Finding NAME in a Python file. The user's other modules are run as sparingly as that one."""

import re
import sys
from collections.abc import Sequence
from functools import reduce
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from ..harness.guard import is_users
from ..harness.scratch import Scratch
from ..harness.supply import Supply
from ..harness.unclear import no_such_name
from .script import Script
from .statements import DEFINITIONS


class _Sparing(Loader):
    """A finder and loader for sys.meta_path, which makes a Script of each module of the user's."""

    def __init__(self, supply: Supply, scratch: Scratch, roots: list[Path]) -> None:
        self._supply, self._scratch, self._roots = supply, scratch, roots

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if not spec or not spec.origin or not spec.origin.endswith(".py"):
            return None
        is_near = any(root in Path(spec.origin).parents for root in self._roots)
        if not is_near or not is_users(spec.origin) or name.startswith("tokenwindow"):
            return None
        spec.loader = self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        Script(module, Path(str(module.__file__)), self._supply, self._scratch)


def load(file: Path, name: str, folder: Path, supply: Supply, scratch: Scratch) -> Any:
    """`folder` is where the command was given."""
    # A project is run from its own folder, from its top, or from a folder between the two.
    roots = [folder, *(parent for parent in file.parents[:4] if parent.name)]
    sys.path += [str(path) for root in roots for path in (root, root / "src")]
    finder = _Sparing(supply, scratch, roots)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)

    module = module_from_spec(ModuleSpec(f"{_package(file, scratch)}.{file.stem}", None))
    sys.modules[module.__name__] = module
    script = Script(module, file, supply, scratch)
    # A module with relative imports is part of a package, whose folder Python would not search.
    if not any(getattr(statement.node, "level", 0) for statement in script.statements):
        sys.path.insert(0, str(file.parent))
    script.change_search_path()
    first, *rest = name.split(".")
    pattern = re.compile(rf"(?m)^\s*(class|def) {re.escape(first)}\b")
    broken = [problem for text, problem in script.broken_cells if first and pattern.search(text)]
    if not any(first in statement.binds for statement in script.statements):
        nodes = [statement.node for statement in script.statements]
        raise no_such_name(
            file, name, [n.name for n in nodes if isinstance(n, DEFINITIONS)], broken
        )
    supply.remarks += [f"a cell that defines {first} was skipped: {problem}" for problem in broken]
    return reduce(getattr, rest, script.attribute(first))


def _package(file: Path, scratch: Scratch) -> str:
    """Makes the folders above the file into packages, so that its relative imports work."""
    name = ""
    for folder in reversed(file.parents[:4]):
        name = f"{name}.{folder.name.replace('.', '_')}" if name else "_checked"
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[name] = module_from_spec(spec)
    return name
