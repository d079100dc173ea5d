"""A Python file or notebook as top-level statements, with the names that each gives a value to."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

from ...errors import CannotRun

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_OWN_SCOPE = (*DEFINITIONS, ast.Lambda, ast.comprehension)
_MAGIC = re.compile(r"^([ \t]*)(?:\w+ *= *)?(?:[%!][ %]?[a-zA-Z./].*|\?.*|[\w.]+\?+ *)$", re.M)


@dataclass(eq=False)
class Statement:
    node: ast.stmt
    place: str  # the file, or the cell

    def __post_init__(self) -> None:
        nodes = list(_in_scope(self.node))
        self.binds = {name for node in nodes for name in _bound(node)}
        self.assigns_into = {name for node in nodes for name in _assigned_into(node)}
        self.calls_on = {name for node in nodes for name in _called_on(node)}
        self.is_code = isinstance(self.node, DEFINITIONS + IMPORTS)

    def strings(self) -> list[str]:
        constants = [node.value for node in ast.walk(self.node) if isinstance(node, ast.Constant)]
        return [value for value in constants if isinstance(value, str) and 0 < len(value) < 200]


def read_statements(file: Path) -> tuple[list[Statement], list[tuple[str, str]]]:
    """The statements, of which later ones win; and each broken cell's text and error."""
    main, fallbacks, broken = [], [], []
    for place, text in _cells(file):
        try:
            body = _parse(text).body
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
    try:
        if file.suffix.lower() != ".ipynb":
            return [(str(file), decode_source(file.read_bytes()))]
        cells = json.loads(file.read_bytes())["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (SyntaxError, UnicodeError):
        raise CannotRun(f"{file.name} is not UTF-8: save it as UTF-8") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CannotRun(f"{file.name} is not a Jupyter notebook of format 4") from None
    return [(f"{file}, code cell {number}", text) for number, text in enumerate(code, 1)]


def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(text)
        except SyntaxError:
            plain = _MAGIC.sub(r"\1pass", text.replace("\r\n", "\n"))
            indent = re.match(r"(?:[ \t]*\n)*([ \t]*)", plain)  # Jupyter forgives an indented cell
            return ast.parse(re.sub(f"(?m)^{indent[1] if indent else ''}", "", plain))


def _split(node: ast.stmt) -> list[ast.stmt]:
    """`import a, b` as two statements, so that a missing `a` does not cost us `b`."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        parts = [ast.ImportFrom(node.module, [name], node.level) for name in node.names]
        return [ast.copy_location(part, node) for part in parts]
    return [node]


def _in_scope(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, _OWN_SCOPE):
        for child in ast.iter_child_nodes(node):
            yield from _in_scope(child)


def _bound(node: ast.AST) -> list[str]:
    if isinstance(node, DEFINITIONS):
        return [node.name]
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    return [node.id] if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) else []


def _assigned_into(node: ast.AST) -> list[str]:
    """`name.field = ...`, setattr, and decorators that add a method to the class `name`."""
    if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
        return _root(node)
    if isinstance(node, ast.Call) and re.search(
        "setattr|add_to_class|patch_to", ast.dump(node.func)
    ):
        return _root(node.args[0]) if node.args else []
    if isinstance(node, ast.FunctionDef):
        return [name for call in node.decorator_list for name in _assigned_into(call)]
    return []


def _called_on(node: ast.AST) -> list[str]:
    """`name.method(...)` as a statement, which is there to change `name`."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return _root(node.value.func) if isinstance(node.value.func, ast.Attribute) else []
    return []


def _root(node: ast.expr) -> list[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []
