"""What a piece of PHP or JavaScript declares, uses and changes, from tree-sitter's tree of it."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

from ..harness.changes import RECEIVER, Scope
from ..harness.parameters import Parameter

_CLASSES = ("class_declaration", "class", "trait_declaration", "enum_declaration")
_VARIABLES = ("identifier", "variable_name", "name", "shorthand_property_identifier")
_BINDINGS = ("identifier", "variable_name", "shorthand_property_identifier_pattern")
_WRITES = ("assignment_expression", "update_expression", "unset_statement")
_ACCESSES = ("member_expression", "subscript_expression", "_access_expression")


@cache
def _parser(is_php: bool) -> Parser:
    grammar = import_module("tree_sitter_php" if is_php else "tree_sitter_javascript")
    return Parser(Language(grammar.language_php() if is_php else grammar.language()))


def parse(code: bytes, is_php: bool) -> Node:
    return _parser(is_php).parse(code).root_node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def part(node: Node | None, *fields: str) -> Node | None:
    """The first of these fields that it has."""
    return next(filter(None, map(node.child_by_field_name, fields)), None) if node else None


def walk(node: Node, is_closed: Callable[[Node], object] = lambda _: False) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (inner := waiting.pop())
        if inner == node or not is_closed(inner):
            waiting += reversed(inner.named_children)


def is_function(node: Node) -> bool:
    return part(node, "parameters", "parameter") is not None


def last_name(node: Node | None) -> str:
    return text(node).replace("\\", ".").rpartition(".")[2]


def strings(node: Node) -> list[str]:
    return [text(n) for n in walk(node) if n.type in ("string_content", "string_fragment")]


def bound(pattern: Node | None) -> list[str]:
    """The variables of `a`, of `[a, b]`, or of `(a, { b: c } = d)`."""
    if not pattern or pattern.type in _BINDINGS:
        return [text(pattern)] if pattern else []
    inner = part(pattern, "left", "name")
    return [name for node in ([inner] if inner else pattern.named_children) for name in bound(node)]


def uses(node: Node, own: frozenset[str] = frozenset()) -> set[str]:
    """The names that it takes from outside. A property's is `.name`, which an export may be."""
    own |= _own_variables(node)
    found = set()
    for inner in walk(node, lambda n: is_function(n) or n.type == "variable_name"):
        if inner != node and is_function(inner):
            found |= uses(inner, own)
        elif inner.type in _VARIABLES:
            found.add(text(inner))
        elif inner.type == "property_identifier":
            found.add(f".{text(inner)}")
        elif inner.type == "string_content":  # PHP's callables, and keys of $GLOBALS
            found |= {text(inner)} | _root(inner.parent.parent if inner.parent else None)
    return found - own


def functions(node: Node) -> Iterator[tuple[str, Scope]]:
    for inner in walk(node):
        if name := _function_name(inner):
            scope = scope_of(inner)
            listed = part(inner, "parameters")
            names = [bound(p) for p in listed.named_children] if listed else []
            scope.parameters = {n: each[0] for n, each in enumerate(names) if each}
            scope.parameters[RECEIVER] = RECEIVER
            scope.own.add(RECEIVER)
            scope.changed |= {name for name in scope.assigned if f"&{name}" in text(listed)}
            scope.aliases.insert(
                0, (RECEIVER, {_class_name(inner)} if _is_static(inner) else set())
            )
            yield name, scope


def scope_of(node: Node) -> Scope:
    scope = Scope()
    for inner in walk(node, _function_name):
        if inner == node or (is_function(inner) and not _function_name(inner)):
            scope.own |= _own_variables(inner)
        if inner.type.endswith(_WRITES) or text(part(inner, "operator")) == "delete":
            target = inner.named_children[0]
            scope.assigned.update(bound(target) if not target.type.endswith(_ACCESSES) else ())
            scope.changed |= _root(target) if target.type.endswith(_ACCESSES) else set()
        if inner.type in ("assignment_expression", "variable_declarator"):
            origin = _root(part(inner, "right", "value"))
            scope.aliases += [(name, origin) for name in bound(part(inner, "left", "name"))]
        if inner.type == "arguments" and (call := inner.parent):
            callee = part(call, "name", "function", "constructor") or call.named_children[0]
            values = [
                n.named_children[-1] if n.type == "argument" else n for n in inner.named_children
            ]
            given: dict[int | str, set[str]] = {n: _root(value) for n, value in enumerate(values)}
            if receiver := part(call, "object", "scope") or part(callee, "object"):
                given[RECEIVER] = _root(receiver)
            scope.call(last_name(callee), given)
    return scope


def javascript_parameters(source: str) -> list[Parameter]:
    """From a function's text, a method's or a class's, which is all that JavaScript tells."""
    trees = (parse(form.encode(), False) for form in (f"({source})", f"(class {{{source}}})"))
    nodes = walk(min(trees, key=lambda tree: tree.has_error), is_function)
    found = [node for node in nodes if is_function(node)]
    if source.startswith("class"):
        found = [node for node in found if text(part(node, "name")) == "constructor"]
    if not found or not (listed := part(found[0], "parameters")):
        return [Parameter(text(part(node, "parameter")), True) for node in found[:1]]
    parameters = []
    for place, whole in enumerate(n for n in listed.named_children if n.type != "comment"):
        pattern = part(whole, "left") or whole
        is_field = pattern.type == "object_pattern"
        for node in pattern.named_children if is_field else [whole]:
            name = part(node, "key", "left") or node
            if name.type.endswith(("identifier", "identifier_pattern")):
                is_required = not part(part(node, "value") or node, "right")
                parameters.append(Parameter(text(name), is_required, "", True, place, is_field))
    return parameters


def _own_variables(node: Node) -> set[str]:
    nodes = list(walk(node, is_function))
    own = set(bound(part(node, "parameters", "parameter")))
    if is_function(node) and node.type != "arrow_function":  # in PHP, all but the global ones
        own |= {text(n) for n in nodes if n.type == "variable_name"}
    for inner in nodes:
        if inner.type in ("global_declaration", "anonymous_function_use_clause"):
            own -= set(bound(inner))
        elif inner.type == "variable_declarator" or part(inner, "kind", "handler"):
            is_top = inner.parent == node or text(node).startswith("export")
            if is_function(node) or not is_top:
                own |= set(bound(part(inner, "name", "left")))
    return own


def _function_name(node: Node) -> str:
    """What a function is called by: its own name, its class's, or the variable that holds it."""
    if not is_function(node):
        return ""
    name = last_name(part(node, "name") or part(node.parent, "name", "left", "key"))
    return _class_name(node) if name in ("constructor", "__construct") else name


def _is_static(function: Node) -> bool:
    return text(function).startswith("static")


def _class_name(node: Node | None) -> str:
    while node and node.type not in _CLASSES:
        node = node.parent
    return text(part(node, "name"))


def _root(node: Node | None) -> set[str]:
    """The variable or the class that `a.b[0]` is part of."""
    while node and node.type.endswith(_ACCESSES):
        owner, step = node.named_children[0], text(node.named_children[-1]).strip("'\"")
        if text(owner) in ("$GLOBALS", "globalThis", "global"):
            return {f"${step}" if text(owner) == "$GLOBALS" else step}
        node = owner
    if node and node.type == "relative_scope":
        return {_class_name(node)}
    if text(node) in ("this", "$this"):
        return {RECEIVER}
    return {last_name(node)} if node and node.type in (*_VARIABLES, "qualified_name") else set()
