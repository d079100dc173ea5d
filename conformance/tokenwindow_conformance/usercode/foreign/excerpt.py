"""PHP or JavaScript files with only the statements that matter to NAME, each on its own line."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tree_sitter import Node

from ..harness.changes import Changes
from ..harness.unclear import no_such_name
from . import syntax
from .syntax import bound, is_function, last_name, part, text, walk

# These frame the code, or are errors for the language itself to report.
_ALWAYS = ("php_tag", "namespace_use_declaration", "declare_statement", "empty_statement", "ERROR")
_NUMBER = re.compile(r"(?:export\s+)?(?:(?:const|let|var)\s+)?([\w$]+)\s*=\s*(\d+)\s*;?")
_TOKENIZER_TYPE = re.compile(r"\??[\w\\]*(Tokeni[sz]er|Encod)\w*")


@dataclass(eq=False)
class _Statement:
    file: Path
    node: Node
    namespace: str
    link: Path | None  # the file of the user's that it imports
    declares: set[str] = field(default_factory=set)


class Excerpt:
    def __init__(self, main: Path, name: str) -> None:
        self.is_php, self._main = main.suffix.lower() == ".php", main
        self._codes: dict[Path, bytes] = {}
        self._statements: list[_Statement] = []
        self.classes: dict[str, Path] = {}  # where an autoloader would find them
        self._read(main)
        space, _, first = re.split(r"::|\.", name)[0].strip("\\").rpartition("\\")
        own = [s for s in self._statements if s.file == main]
        found = [s for s in own if first in s.declares and space in ("", s.namespace)]
        if not found and not any(s.node.has_error for s in own):
            defining = (s for s in own if any(map(is_function, walk(s.node))))
            names = [n for s in defining for n in sorted(s.declares) if n[0] != "."]
            raise no_such_name(main, name, names, [])
        self.namespace = found[-1].namespace if found else ""
        while self._read_classes(self._choose(first)):
            pass
        self.strings = [string for s in self._needed for string in syntax.strings(s.node)]
        self.numbers = self._numbers()
        linking = ("import_statement", "export_statement")
        self.modules = {s.file for s in self._statements if s.node.type in linking}

    def sources(self) -> dict[Path, bytes]:
        edits: dict[Path, list[tuple[Node, bytes]]] = {file: [] for file in self._codes}
        for statement in self._statements:
            edits[statement.file] += self._edits(statement)
        sources = dict(self._codes)
        for file, changes in edits.items():
            code = bytearray(sources[file])
            for node, new in reversed(changes):
                code[node.start_byte : node.end_byte] = new + b"\n" * text(node).count("\n")
            sources[file] = bytes(code)
        return sources

    def _edits(self, statement: _Statement) -> Iterator[tuple[Node, bytes]]:
        node = statement.node
        if statement not in self._needed:
            yield node, b" " if self.is_php else b";"
        elif statement.declares & self.numbers.keys():
            yield from ((kind, b"let") for n in walk(node) if (kind := part(n, "kind")))
        elif self.is_php:  # the stand-in is not of the class that a parameter asks for
            types = (part(n, "type") for n in walk(node))
            yield from ((n, b"mixed") for n in types if n and _TOKENIZER_TYPE.fullmatch(text(n)))

    def _read(self, file: Path) -> None:
        self._codes[file] = code = file.read_bytes().removeprefix(b"\xef\xbb\xbf")
        for node, namespace in _top_level(syntax.parse(code, self.is_php)):
            link = _required(node, file) if self.is_php else _imported(node, file)
            if link and link not in self._codes:
                self._read(link)
            self._statements.append(_Statement(file, node, namespace, link, _declared(node)))

    def _choose(self, first: str) -> set[str]:
        """Finds the statements that declare or may change what NAME uses, and gives those names."""
        everything = self._statements
        functions = [pair for s in everything for pair in syntax.functions(s.node)]
        changes = Changes(functions, first)
        scopes = {s: syntax.scope_of(s.node) for s in everything if not is_function(s.node)}
        aliases = [(name, {str(s.link)}) for s in everything if s.link for name in s.declares]
        aliases += [alias for scope in scopes.values() for alias in scope.aliases]
        self._changed = changed = {s: changes.by(scope, aliases) for s, scope in scopes.items()}
        self._needed: set[_Statement] = set()
        wanted, found = {first}, [s for s in everything if self._is_always_needed(s)]
        while True:
            self._needed.update(found)
            for s in (s for s in found if s.node.type not in _ALWAYS):
                wanted |= syntax.uses(s.node) | s.declares | {str(s.link)}
            rest = (s for s in everything if s not in self._needed)
            if not (found := [s for s in rest if (s.declares | changed.get(s, set())) & wanted]):
                return wanted

    def _is_always_needed(self, statement: _Statement) -> bool:
        """We cannot tell which of another module's exports an import means."""
        exports = re.match(r"export\s*(default|[{*])|module\.exports\s*=", text(statement.node))
        is_bare_link = statement.link and not statement.declares
        return statement.node.type in _ALWAYS or bool(
            is_bare_link or (exports and statement.file != self._main)
        )

    def _read_classes(self, wanted: set[str]) -> bool:
        """Those that lie where their namespace says, so that they too run from the copy."""
        known = {name for s in self._statements for name in s.declares}
        names = {text(n) for s in self._needed for n in walk(s.node) if n.type == "qualified_name"}
        folders = [f for up in self._main.parents[:5] for f in (up, up / "src")]
        before = len(self.classes)
        for name in sorted(names | {n for n in wanted if n.isidentifier()}) if self.is_php else ():
            steps = name.strip("\\").split("\\")
            if steps[-1] in wanted - known - self.classes.keys() and steps[-1][0].isupper():
                files = (Path(f, *steps[n:]) for n in range(len(steps)) for f in folders)
                if file := next(filter(Path.is_file, (f.with_suffix(".php") for f in files)), None):
                    self.classes[steps[-1]] = file
                    if file not in self._codes:
                        self._read(file)
        return len(self.classes) > before

    def _numbers(self) -> dict[str, int]:
        """Variables such as `blockSize = 8` that may be set anew, as nothing else rests on them."""
        own = [s for s in self._needed if s.file == self._main]
        numbers = {s: match for s in own if (match := _NUMBER.fullmatch(text(s.node)))}
        data = [s for s in own if not any(map(is_function, walk(s.node)))]
        touched = {s: syntax.uses(s.node) | self._changed[s] for s in data}
        return {
            match[1]: int(match[2])
            for statement, match in numbers.items()
            if (match[1][0] == "$" or not self.is_php)
            and not any(match[1] in touched[s] for s in data if s is not statement)
        }


def _top_level(node: Node, namespace: str = "") -> Iterator[tuple[Node, str]]:
    for child in node.named_children:
        if child.type == "namespace_definition":
            namespace = text(part(child, "name"))
            yield from _top_level(body, namespace) if (body := part(child, "body")) else ()
        elif child.type != "comment":
            yield child, namespace


def _declared(node: Node) -> set[str]:
    inner = part(node, "declaration") or node
    names: list[str] = []
    if inner.type == "import_statement":
        names = [text(n) for n in walk(inner) if n.type == "identifier"]
    elif inner.type in ("lexical_declaration", "variable_declaration"):
        names = bound(inner)
    elif inner.type.endswith(("_declaration", "_definition")) and part(inner, "name"):
        names = [text(part(inner, "name"))]
    else:  # perhaps inside a block, as in `if (!function_exists('f')) { function f() {} }`
        for n in walk(inner, is_function):
            if n.type in ("function_definition", "class_declaration", "const_element"):
                names.append(text(part(n, "name") or n.named_children[0]))
            elif last_name(part(n, "function")) == "define":
                names += syntax.strings(n)[:1]
            elif (left := part(n, "left")) and n.type == "assignment_expression":
                names += _assigned(left, part(n, "right"))
    is_exported = re.match(r"(module\.)?export", text(node))
    return {*names, *(f".{name}" for name in names if is_exported)}


def _assigned(left: Node, right: Node | None) -> list[str]:
    if re.fullmatch(r"(module\.)?exports\.[\w$]+", text(left)):
        return [last_name(left)]
    if text(left) == "module.exports" and right:  # with what it defines on the spot
        members = [n for n in (right, *right.named_children) if any(map(is_function, walk(n)))]
        return [text(name) for n in members if (name := part(n, "name", "key"))]
    return [text(left)] if left.type == "variable_name" else []


def _imported(node: Node, file: Path) -> Path | None:
    calls = (n for n in walk(node, is_function) if text(part(n, "function")) == "require")
    source = part(node, "source") or (None if is_function(node) else next(calls, None))
    name = "".join(syntax.strings(source)) if source else ""
    files = (file.parent / (name + end) for end in ("", ".js", "/index.js") if name[:1] == ".")
    found = next(filter(Path.is_file, files), None)
    return Path(os.path.normpath(found)) if found and found.suffix.endswith("js") else None


def _required(node: Node, file: Path) -> Path | None:
    if node.type != "expression_statement" or not re.match("require|include", text(node)):
        return None
    found = Path(os.path.normpath(file.parent / _path(node.named_children[0], file)))
    return found if found.is_file() and found.parent.name != "vendor" else None


def _path(node: Node, file: Path) -> str:
    """The value of strings, __DIR__ and dirname(), joined by dots."""
    values = [_path(child, file) for child in node.named_children]
    if node.type == "function_call_expression" and values[0] == "dirname":
        path, *levels = (_path(n, file) for n in node.named_children[1].named_children)
        return path + "/.." * int(levels[0] if levels and levels[0].isdigit() else 1)
    known = {"__DIR__": str(file.parent), "__FILE__": str(file), "DIRECTORY_SEPARATOR": "/"}
    return "".join(values) if values else known.get(text(node), text(node))
