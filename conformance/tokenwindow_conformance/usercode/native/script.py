"""A Python file that runs a top-level statement only when one of its names is looked up.

Python looks for a missing global among the builtins, and those may be any mapping. Ours runs the
statement that gives the name its value. So a script's training loop never runs, and neither does
an import that only an unused method needs.
"""

import __future__

import ast
import builtins
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from ..harness.roles import usual_meaning
from ..harness.scratch import Scratch
from ..harness.stand_ins import import_or_stand_in
from ..harness.supply import Supply
from .statements import IMPORTS, Statement, read_statements

_ABSENT: Any = object()


class _Names(dict[str, Any]):
    def __init__(self, find: Callable[[str], Any]) -> None:
        self._find = find

    def __missing__(self, name: str) -> Any:
        if (value := self._find(name)) is _ABSENT:
            raise KeyError(name)
        return value


class Script:
    def __init__(self, module: ModuleType, file: Path, supply: Supply, scratch: Scratch) -> None:
        self.statements, self.broken_cells = read_statements(file)
        self._globals, self._supply, self._scratch = vars(module), supply, scratch
        self._results: dict[Statement, dict[str, Any]] = {}
        self._running: list[Statement] = []
        self._binders: dict[str, list[int]] = {}
        for index, statement in enumerate(self.statements):
            for name in statement.binds:
                self._binders.setdefault(name, []).append(index)
        names = _Names(self._global)
        names.update({name: v for name, v in vars(builtins).items() if name not in self._binders})
        names["__import__"] = import_or_stand_in
        self._globals.update(__builtins__=names, __getattr__=self.attribute, __file__=str(file))
        supply.forgetters.append(self.forget_values)

    def attribute(self, name: str) -> Any:
        wanted = name in self._binders or not name.startswith("__")
        if not wanted or (value := self._global(name, from_outside=True)) is _ABSENT:
            raise AttributeError(f"module {self._globals['__name__']} has no attribute {name}")
        return value

    def forget_values(self) -> None:
        """They may have been worked out from a length or a text that has changed since."""
        for statement in list(self._results):
            if not statement.is_code or isinstance(statement.node, ast.ImportFrom):
                del self._results[statement]

    def change_search_path(self) -> None:
        for statement in self.statements:
            if "sys" in statement.calls_on and "sys.path." in ast.unparse(statement.node)[:200]:
                with suppress(Exception):
                    self._run(statement)

    def _global(self, name: str, from_outside: bool = False) -> Any:
        value = self._value(name, len(self.statements), from_outside)
        is_code = callable(value) or isinstance(value, ModuleType)
        if is_code and not self._running and self._is_code(name) and not usual_meaning(name):
            self._globals[name] = value  # so that the next look-up is quick
        return value

    def _is_code(self, name: str) -> bool:
        return name in self._binders and self.statements[self._binders[name][-1]].is_code

    def _value(self, name: str, before: int, from_outside: bool = False) -> Any:
        def own() -> Any:
            return self._own_value(name, before)

        if name in self._binders or not from_outside:
            with suppress(KeyError):
                return self._supply.for_global(name, self._is_code(name), own)
        value = own()
        return getattr(builtins, name, _ABSENT) if value is _ABSENT and not from_outside else value

    def _own_value(self, name: str, before: int) -> Any:
        indices = self._binders.get(name, [])
        # Cells are not always run in their order, so a later one serves if no earlier one does.
        for index in sorted(indices, key=lambda i: (i >= before, abs(before - i))):
            statement = self.statements[index]
            if statement not in self._running and name in (names := self._run(statement)):
                self._apply_changes(name, index, before)
                return names[name]
        return self._from_star(name)

    def _apply_changes(self, name: str, index: int, before: int) -> None:
        source = self.statements[index]
        if isinstance(source.node, IMPORTS):  # `import a.b` and `import a.c` both add to `a`
            for other in (self.statements[i] for i in self._binders[name]):
                if isinstance(other.node, ast.Import):
                    with suppress(ImportError):
                        self._run(other)
            if not isinstance(self._results[source][name], type):
                return
        for later in self.statements[index + 1 : before]:
            changes = name in later.assigns_into or (name in later.calls_on and not source.is_code)
            if changes and later not in self._running:
                self._run(later)

    def _from_star(self, name: str) -> Any:
        for index in reversed(self._binders.get("*", [])):
            node = self.statements[index].node
            if isinstance(node, ast.ImportFrom) and not hasattr(builtins, name):
                with suppress(ImportError, AttributeError):
                    origin = "." * node.level + (node.module or "")
                    return getattr(import_module(origin, self._globals["__package__"]), name)
        return _ABSENT

    def _run(self, statement: Statement) -> dict[str, Any]:
        if statement not in self._results:
            index = self.statements.index(statement)
            names = _Names(lambda name: self._value(name, index))
            flags = __future__.annotations.compiler_flag  # a type's name is then never looked up
            code = compile(ast.Module([statement.node], []), statement.place, "exec", flags, True)
            self._scratch.bring(statement.strings())
            self._running.append(statement)
            try:
                exec(code, self._globals, names)
            finally:
                self._running.pop()
            self._results[statement] = names
        return self._results[statement]
