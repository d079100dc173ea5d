"""A Python file or notebook as top-level statements, with the names that each binds or changes."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path

from ...errors import CannotRun
from ..harness.changes import RECEIVER, Scope
from .notebook import cells_of, parse_cell

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
ANY_NAME = "*"


@dataclass(eq=False)
class Statement:
    node: ast.stmt
    place: str  # the file, or the cell

    def __post_init__(self) -> None:
        self.nodes = list(_walk(self.node, (*DEFINITIONS, ast.Lambda, ast.comprehension)))
        self.binds = {name for node in self.nodes for name in _bound(node)}
        self.is_code = isinstance(self.node, DEFINITIONS + IMPORTS)
        # A call whose result is not used is there for what it changes.
        calls = [n.value for n in self.nodes if isinstance(n, ast.Expr)]
        methods = [c.func for c in calls if isinstance(c, ast.Call)]
        self.calls_on = {name for m in methods if isinstance(m, ast.Attribute) for name in _root(m)}

    @cached_property
    def strings(self) -> list[str]:
        constants = [node.value for node in ast.walk(self.node) if isinstance(node, ast.Constant)]
        return [value for value in constants if isinstance(value, str)]

    @cached_property
    def words(self) -> set[str]:
        names = (getattr(node, "attr", getattr(node, "id", "")) for node in ast.walk(self.node))
        return {*names, *self.strings}

    @cached_property
    def first_lines(self) -> str:
        return ast.unparse(self.node)[:200]

    def scope(self, imported: set[str]) -> Scope:
        return _scope(list(_walk(self.node, FUNCTIONS)), imported)

    def functions(self, imported: set[str]) -> Iterator[tuple[str, Scope]]:
        """Those that it defines, by the name that they are called by."""
        for parent in [ast.Module([self.node], []), *_walk(self.node, FUNCTIONS)]:
            owner = parent.name if isinstance(parent, ast.ClassDef) else ""
            for node in () if isinstance(parent, FUNCTIONS) else ast.iter_child_nodes(parent):
                if isinstance(node, FUNCTIONS):
                    name = owner if node.name == "__init__" else node.name
                    yield name, _function(node, owner, imported)


def read_statements(
    file: Path, write_file: Callable[[str, str], object]
) -> tuple[list[Statement], list[tuple[str, str]]]:
    """The statements, of which later ones win; and each broken cell's text and error."""
    main, fallbacks, broken = [], [], []
    for place, text in _cells(file):
        try:
            body = (ast.parse(text) if place == str(file) else parse_cell(text, write_file)).body
        except (SyntaxError, ValueError) as error:
            line = f", line {number}" if (number := getattr(error, "lineno", None)) else ""
            problem = f"{Path(place).name}{line}: {getattr(error, 'msg', error)}"
            if place == str(file):
                raise CannotRun(f"this is not valid Python: {problem}") from None
            broken.append((text, problem))
            continue
        for node in body:
            if isinstance(node, ast.If) and "__name__" in ast.dump(node.test):
                fallbacks += [Statement(part, place) for line in node.body for part in _split(line)]
            else:
                main += [Statement(part, place) for part in _split(node)]
            if isinstance(node, ast.FunctionDef):  # a script's main() may hold the definition
                inner = [part for part in node.body if isinstance(part, DEFINITIONS + IMPORTS)]
                fallbacks[:0] = [Statement(part, place) for part in inner]
    bound = {name for statement in main for name in statement.binds}
    return [spare for spare in fallbacks if spare.binds - bound] + main, broken


def _cells(file: Path) -> list[tuple[str, str]]:
    if file.suffix.lower() == ".ipynb":
        return [(f"{file}, code cell {n}", text) for n, text in enumerate(cells_of(file), 1)]
    try:
        return [(str(file), decode_source(file.read_bytes()))]
    except (SyntaxError, UnicodeError):
        raise CannotRun(f"{file.name} is not UTF-8: save it as UTF-8") from None


def _split(node: ast.stmt) -> list[ast.stmt]:
    """`import a, b` as two statements, so that a missing `a` does not cost us `b`."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        parts = [ast.ImportFrom(node.module, [name], node.level) for name in node.names]
        return [ast.copy_location(part, node) for part in parts]
    return [node]


def _walk(node: ast.AST, closed: tuple[type, ...]) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, closed):
        for child in ast.iter_child_nodes(node):
            yield from _walk(child, closed)


def _bound(node: ast.AST) -> list[str]:
    if isinstance(node, DEFINITIONS):
        return [node.name]
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    return [node.id] if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) else []


def _function(
    node: ast.FunctionDef | ast.AsyncFunctionDef, owner: str, imported: set[str]
) -> Scope:
    nodes = [inner for line in node.body for inner in ast.walk(line)]
    scope = _scope(nodes, imported)
    shared = {name for inner in nodes if isinstance(inner, ast.Global) for name in inner.names}
    bound = {name for inner in nodes for name in _bound(inner)}
    names = [arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)]
    scope.assigned = shared & bound
    scope.own = {*bound, *names} - shared
    if owner and names[:1] in (["self"], ["cls"]):
        scope.aliases.insert(0, ("cls", {owner}))
        scope.parameters[RECEIVER] = names.pop(0)
    scope.parameters |= {place: name for n, name in enumerate(names) for place in (n, name)}
    return scope


def _scope(nodes: list[ast.AST], imported: set[str]) -> Scope:
    scope = Scope()
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            scope.changed |= _root(node, imported)
        elif isinstance(node, ast.Assign):
            scope.aliases += [(n, _root(node.value, imported)) for n in _bound(node.targets[0])]
        elif isinstance(node, DEFINITIONS):
            for decorator in node.decorator_list:
                for inner in ast.walk(decorator):
                    _note_call(scope, inner, imported)
                scope.calls += [(name, {}) for name in _root(decorator)]
        _note_call(scope, node, imported)
    return scope


def _note_call(scope: Scope, node: ast.AST, imported: set[str]) -> None:
    if isinstance(node, ast.Call):
        values: list[tuple[int | str, ast.expr]] = list(enumerate(node.args))
        values += [(str(word.arg), word.value) for word in node.keywords]
        given = {at: _root(value, imported) for at, value in values}
        if isinstance(node.func, ast.Attribute):
            scope.call(node.func.attr, given | {RECEIVER: _root(node.func.value, imported)})
        elif isinstance(node.func, ast.Name):
            scope.call(node.func.id, given)
            if node.func.id == "exec":
                scope.changed.add(ANY_NAME)
            if node.func.id == "setattr" and given.get(0, set()) & imported:
                scope.changed |= {ast.unparse(name).strip("'") for name in node.args[1:2]}


def _root(node: ast.expr, imported: set[str] | None = None) -> set[str]:
    """The variable that `a.b[0]` is part of. If `a` is imported, `b` may be another file's."""
    steps = set()
    while isinstance(node, ast.Attribute | ast.Subscript):
        steps.add(getattr(node, "attr", ""))
        node = node.value
    if isinstance(node, ast.Name):
        if node.id == "sys" and "modules" in steps:
            return {ANY_NAME}
        return {node.id, *steps} if node.id in (imported or ()) else {node.id}
    is_namespace = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "globals"
    return {ANY_NAME} if is_namespace else set()
