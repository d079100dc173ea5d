"""Calling a function or a constructor with the values that its parameters stand for."""

import inspect
import re
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ..foreign.remote import Remote
from ..harness.arguments import Arguments
from ..harness.parameters import Parameter
from ..harness.roles import DATA_ROLES, Literal, Meaning, usual_meaning, words

# With a default, these are left to it: the code's own choice is part of what is checked.
_ONLY_IF_REQUIRED = ("vocabulary", "alphabet", "vocab_size", "token_count", "encode", "generator")


def parameters_of(function: Any, method: str = "") -> list[Parameter]:
    """Those of a function, of a class's constructor, or of one of its methods."""
    if isinstance(function, Remote):
        return function.parameters(method)
    try:
        target = getattr(function, method) if method else function
        if isinstance(target, type) and inspect.isfunction(
            constructor := vars(target).get("__init__")
        ):
            target = partial(constructor, None)  # the signature of a Generic's __new__ says nothing
        found = list(inspect.signature(target).parameters.values())
    except (TypeError, ValueError):
        return []
    if method and inspect.isfunction(inspect.getattr_static(function, method, None)):
        found = found[1:]
    return [
        Parameter(
            p.name,
            p.default is p.empty,
            str(p.annotation),
            p.kind is p.POSITIONAL_ONLY,
            default=p.default,
        )
        for p in found
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]


def is_class(thing: Any) -> bool:
    return thing.is_class() if isinstance(thing, Remote) else isinstance(thing, type)


def methods_of(thing: Any) -> list[str]:
    if isinstance(thing, Remote):
        return thing.methods()
    members = {name: inspect.getattr_static(thing, name, None) for name in dir(thing)}
    return [name for name, member in members.items() if not isinstance(member, property)]


@dataclass
class Call:
    parameters: list[Parameter]
    meanings: dict[str, Meaning]
    guessed: list[Parameter] = field(default_factory=list)

    @classmethod
    def by_names(cls, parameters: list[Parameter], arguments: Arguments, roles: set[str]) -> "Call":
        """`roles` are those that this kind of code may have."""
        hinted = {p.name: arguments.hints[p.name] for p in parameters if p.name in arguments.hints}
        meanings = {name: meaning for name, meaning in hinted.items() if meaning != "default"}
        for parameter in sorted(parameters, key=lambda p: (_is_vague(p.name), not p.required)):
            meaning = _by_name(parameter)
            if parameter.name in hinted or meaning is None:
                continue
            if isinstance(meaning, Literal) or (
                meaning in roles and _fits(meaning, parameter, meanings)
            ):
                meanings[parameter.name] = meaning
        return cls(parameters, meanings)

    def unknown(self) -> list[Parameter]:
        return [p for p in self.parameters if p.required and p.name not in self.meanings]

    def __call__(self, function: Any, arguments: Arguments) -> Any:
        values = {}
        for parameter in self.parameters:
            meaning = self.meanings.get(parameter.name)
            if parameter.name in arguments.named:
                values[parameter.name] = arguments.named[parameter.name]
            elif meaning and (parameter.required or not arguments.keeps(meaning)):
                arguments.understood[parameter.name] = meaning
                own = partial(_own_config, function, parameter)
                values[parameter.name] = arguments.value(parameter.name, meaning, own)
            elif not meaning:
                arguments.understood[parameter.name] = "default"
        if isinstance(function, Remote):
            return function(**values)
        in_order = [values.pop(p.name) for p in self.parameters if p.by_place and p.name in values]
        return function(*in_order, **values)


def _is_vague(name: str) -> bool:
    """Such a name is the length only if no plainer one is."""
    vague = r"[tl]|seq|context|block|window|length|\w*steps|(sample|train|input|chunk)_size"
    return re.fullmatch(vague, words(name)) is not None


def _by_name(parameter: Parameter) -> Meaning | None:
    meaning = usual_meaning(parameter.name, parameter.required)
    is_number = re.fullmatch(r"(<class ')?(int|float|bool)('>)?", parameter.annotation)
    return None if is_number and meaning in (*DATA_ROLES, "config", "tokenizer") else meaning


def _fits(role: str, parameter: Parameter, taken: dict[str, Meaning]) -> bool:
    if role in DATA_ROLES:
        return parameter.required or not any(other in DATA_ROLES for other in taken.values())
    if role in ("length", "config") and not parameter.required:
        return not {role, "length", "length+1"} & {m for m in taken.values() if isinstance(m, str)}
    return role not in taken.values() and (parameter.required or role not in _ONLY_IF_REQUIRED)


def _own_config(function: Any, parameter: Parameter) -> Any:
    """The parameter's default, or else the class that it is annotated with, which has defaults."""
    if isinstance(function, Remote):
        return None
    found = inspect.signature(function).parameters[parameter.name]
    if found.default not in (None, found.empty):
        return found.default
    if not isinstance(found.annotation, str):
        return found.annotation
    inner = getattr(function, "__init__") if isinstance(function, type) else function  # noqa: B009
    return inner.__globals__["__getattr__"](re.split(r"\W", found.annotation)[0])
