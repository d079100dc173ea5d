"""A notebook's cells as the Python that Jupyter would run."""

import ast
import json
import shlex
from collections.abc import Callable
from pathlib import Path

from ...errors import CannotRun

_RUN_THEIR_CODE = ("time", "capture", "prun")


def cells_of(file: Path) -> list[str]:
    try:
        cells = json.loads(file.read_bytes())["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CannotRun(f"{file.name} is not a Jupyter notebook of format 4") from None


def parse_cell(text: str, write_file: Callable[[str, str], object]) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager  # slow to import

        python = TransformerManager().transform_cell(text)  # type: ignore[no-untyped-call]
    tree: ast.Module = _Magics(write_file).visit(ast.parse(python))
    return tree


class _Magics(ast.NodeTransformer):
    """IPython has made each magic a call. Those that run Python here become that Python."""

    def __init__(self, write_file: Callable[[str, str], object]) -> None:
        self._write_file = write_file

    def visit_Expr(self, node: ast.Expr) -> ast.stmt | list[ast.stmt]:
        if not ast.unparse(node).startswith("get_ipython()."):
            return node
        words = [arg.value for arg in ast.walk(node) if isinstance(arg, ast.Constant)]
        magic, line, body = [*map(str, words), "", "", ""][:3]
        code, first_line = "pass", node.lineno
        if magic in _RUN_THEIR_CODE:
            code, first_line = body or line, node.lineno + bool(body)
        elif magic == "run" and line:
            code = f"exec(open({shlex.split(line)[-1]!r}).read())"
        elif magic in ("writefile", "file") and len(shlex.split(line)) == 1:
            self._write_file(shlex.split(line)[0], body)
        return ast.increment_lineno(parse_cell(code, self._write_file), first_line - 1).body
