"""A Python file that runs a top-level statement only when it matters to a name that is looked up.

Python looks for a missing global among the builtins, and those may be any mapping. Ours runs the
statement that gives the name its value, and the later ones that may change it. So a script's
training loop never runs, and neither does an import that only an unused method needs.
"""

import __future__

import ast
import builtins
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from ..harness.arguments import Arguments
from ..harness.changes import Changes
from ..harness.failures import FAILURES, Undecided, explain
from ..harness.roles import usual_meaning
from ..harness.stand_ins import import_or_stand_in
from ..sandbox.project_copy import ProjectCopy
from .statements import ANY_NAME, IMPORTS, Statement, read_statements

_ABSENT: Any = object()


class _Names(dict[str, Any]):
    def __init__(self, find: Callable[[str], Any]) -> None:
        self._find = find

    def __missing__(self, name: str) -> Any:
        if (value := self._find(name)) is _ABSENT:
            raise KeyError(name)
        return value


class Program:
    """The statements of all the user's files, in the order in which they would run."""

    def __init__(self, checked: str, arguments: Arguments, copy: ProjectCopy) -> None:
        self.arguments, self.copy, self._checked = arguments, copy, checked
        self.scripts: list[Script] = []
        self.running: list[Statement] = []
        self.changes: dict[Statement, set[str]] = {}
        self._times: dict[Statement, int] = {}
        self._changers: dict[str, list[tuple[Script, Statement]]] = {}

    def add(self, script: "Script") -> None:
        self.scripts.append(script)
        self._changers.clear()

    def changers(self, name: str, after: Statement | None) -> Iterator[tuple["Script", Statement]]:
        """Those that may change the name, from that statement up to the one that is running."""
        if not self._changers:
            self._find_changers()
        start = self._times.get(after, -1) if after else -1
        now = self._times.get(self.running[-1], 0) if self.running else len(self._times)
        found = dict.fromkeys(self._changers.get(name, []) + self._changers[ANY_NAME])
        for script, statement in sorted(found, key=lambda pair: self._times[pair[1]]):
            if start < self._times[statement] < now and statement not in self.running:
                yield script, statement

    def _find_changers(self) -> None:
        changes = Changes((pair for s in self.scripts for pair in s.functions), self._checked)
        self._changers[ANY_NAME], self._times = [], {}
        for script in self.scripts:
            aliases = [alias for scope in script.scopes.values() for alias in scope.aliases]
            for statement, scope in script.scopes.items():
                self._times[statement] = len(self._times)
                self.changes[statement] = changes.by(scope, aliases)
                for name in self.changes[statement] | statement.calls_on:
                    self._changers.setdefault(name, []).append((script, statement))


class Script:
    def __init__(self, module: ModuleType, file: Path, program: Program) -> None:
        def write_file(name: str, text: str) -> None:
            program.copy.add_source(file.parent / name, text.encode())

        copied = program.copy.add_source(file)
        self.statements, self.broken_cells = read_statements(copied, write_file)
        self._globals, self._program = vars(module), program
        self._results: dict[Statement, dict[str, Any]] = {}
        self._assigned: dict[Statement, dict[str, Any]] = {}  # from afar, as with `global`
        self._binders: dict[str, list[Statement]] = {}
        for statement in self.statements:
            for name in statement.binds:
                self._binders.setdefault(name, []).append(statement)
        self.imports = [n for s in self.statements for n in s.nodes if isinstance(n, IMPORTS)]
        imported = {(n.asname or n.name).split(".")[0] for i in self.imports for n in i.names}
        self.scopes = {statement: statement.scope(imported) for statement in self.statements}
        self.functions = [pair for s in self.statements for pair in s.functions(imported)]
        names = _Names(self._global)
        names.update({name: v for name, v in vars(builtins).items() if name not in self._binders})
        names["__import__"] = import_or_stand_in
        self._globals.update(__builtins__=names, __getattr__=self.attribute, __file__=str(copied))
        program.arguments.forgetters.append(self._forget_values)
        program.arguments.seeders.append(lambda: self.run_calls("seed(", ast.Expr))

    def attribute(self, name: str) -> Any:
        wanted = name in self._binders or not name.startswith("__")
        if not wanted or (value := self._global(name, from_outside=True)) is _ABSENT:
            raise AttributeError(f"module {self._globals['__name__']} has no attribute {name}")
        return value

    def run_calls(self, part: str, kind: type = ast.stmt) -> None:
        """Runs the statements that call what has this in its name, such as `seed(`."""
        for statement in self.statements:
            if (
                statement.calls_on
                and isinstance(statement.node, kind)
                and part in statement.first_lines
            ):
                self._results.pop(statement, None)
                with suppress(Exception):
                    self._run(statement)

    def _forget_values(self) -> None:
        """They may have been worked out from a length or a text that has changed since."""
        for statement in list(self._results):
            if not statement.is_code or isinstance(statement.node, ast.ImportFrom):
                del self._results[statement]

    def _global(self, name: str, from_outside: bool = False) -> Any:
        value = self._value(name, from_outside)
        is_code = (callable(value) or isinstance(value, ModuleType)) and self._is_code(name)
        if is_code and not self._program.running and not usual_meaning(name):
            self._globals[name] = value  # so that the next look-up is quick
        return value

    def _is_code(self, name: str) -> bool:
        return name in self._binders and self._binders[name][-1].is_code

    def _value(self, name: str, from_outside: bool = False) -> Any:
        program = self._program
        is_changing = any(name in program.changes.get(s, ()) for s in program.running)
        if (name in self._binders or not from_outside) and not is_changing:
            with suppress(KeyError):
                return program.arguments.for_global(
                    name, self._is_code(name), lambda: self._own_value(name)
                )
        value = self._own_value(name)
        return getattr(builtins, name, _ABSENT) if value is _ABSENT and not from_outside else value

    def _own_value(self, name: str) -> Any:
        binder, value = self._bound_value(name)
        is_code, is_module = self._is_code(name), isinstance(value, ModuleType)
        for script, statement in self._program.changers(name, binder):
            # A library is changed only in so many words, or any use of it would count.
            changed = script.scopes[statement].changed
            changed = changed if is_module else self._program.changes[statement]
            is_plain = script is self and not is_code and not is_module
            if name in changed or (is_plain and {name, ANY_NAME} & (changed | statement.calls_on)):
                results = script._run_changer(statement, name)
                value = results.get(name, value) if script is self else value
                value = self._assigned.get(statement, {}).get(name, value)
        return value

    def _bound_value(self, name: str) -> tuple[Statement | None, Any]:
        running = self._program.running
        here = next((s for s in reversed(running) if s in self.scopes), None)
        binders = self._binders.get(name, [])
        if here:  # cells are not always run in order, so a later one serves if no earlier one does
            earlier = set(self.statements[: self.statements.index(here)])
            binders = [b for b in binders[::-1] if b not in earlier] + [
                b for b in binders if b in earlier
            ]
        for statement in reversed(binders):
            if statement not in running and name in (names := self._run(statement)):
                for other in binders if isinstance(statement.node, ast.Import) else ():
                    if isinstance(other.node, ast.Import):  # `import a.b` and `a.c` both add to `a`
                        with suppress(ImportError):
                            self._run(other)
                return statement, names[name]
        for statement in reversed(self._binders.get("*", [])):
            if isinstance(node := statement.node, ast.ImportFrom) and not hasattr(builtins, name):
                with suppress(ImportError, AttributeError):
                    origin = "." * node.level + (node.module or "")
                    module = import_module(origin, self._globals["__package__"])
                    return statement, getattr(module, name)
        return None, _ABSENT

    def _run_changer(self, statement: Statement, name: str) -> dict[str, Any]:
        try:
            return self._run(statement)
        except FAILURES as error:
            place = f"{Path(statement.place).name}, line {statement.node.lineno}"
            code = ast.unparse(statement.node).partition("\n")[0][:60]
            raise Undecided(
                f"`{code}` ({place}) may change {name}, and running it failed: {explain(error)}"
            ) from None

    def _run(self, statement: Statement) -> dict[str, Any]:
        if statement not in self._results:
            program, names = self._program, _Names(self._value)
            flags = __future__.annotations.compiler_flag  # a type's name is then never looked up
            code = compile(ast.Module([statement.node], []), statement.place, "exec", flags, True)
            program.copy.bring(statement.strings)
            program.arguments.words |= statement.words
            before = {script: dict(script._globals) for script in program.scripts}
            program.running.append(statement)
            try:
                exec(code, self._globals, names)
            finally:
                program.running.pop()
            for script, earlier in before.items():
                script._set_aside(statement, earlier)
            self._results[statement] = names
        return self._results[statement]

    def _set_aside(self, statement: Statement, earlier: dict[str, Any]) -> None:
        """Left among the globals, what a statement assigned would hide what later ones bind."""
        for name, value in list(self._globals.items()):
            if earlier.get(name, _ABSENT) is not value and not isinstance(value, ModuleType):
                self._assigned.setdefault(statement, {})[name] = self._globals.pop(name)
