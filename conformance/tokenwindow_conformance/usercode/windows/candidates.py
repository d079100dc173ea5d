"""The ways in which the code might be called, the likeliest first."""

import re
from collections.abc import Iterator
from typing import Any

from ..calls.calling import Call, is_class, methods_of, parameters_of
from ..calls.data_forms import forms_for
from ..calls.shapes import GETTERS
from ..foreign.remote import Remote
from ..harness.arguments import Arguments
from ..harness.roles import DATA_ROLES, ROLES
from ..harness.unclear import unknown_parameters
from ..sandbox.project_copy import ProjectCopy
from .cutter import Cutter

_GIVES_ROWS = ("batch", "window|sequence|pair|chunk", "sample|example|data|loader|build|create")
_PREPARES = ("reset", "setup", "prepare", "load", "build")
MAX_RECIPES = 8


def candidates(subject: Any, arguments: Arguments, copy: ProjectCopy) -> Iterator[Cutter]:
    unknown, tried = [], False
    for names in _recipes(subject)[:MAX_RECIPES]:
        calls = [
            Call.by_names(parameters_of(subject, n), arguments, {*ROLES}) for n in ("", *names)
        ]
        _guess(calls)
        if missing := [parameter for call in calls for parameter in call.unknown()]:
            unknown.append(missing)
            continue
        tried = True
        taken = [
            (call.meanings.get(p.name), p.annotation) for call in calls for p in call.parameters
        ]
        role, annotation = next((pair for pair in taken if pair[0] in DATA_ROLES), ("data", ""))
        methods = list(zip(names, calls[1:], strict=True))
        for form in forms_for(str(role), annotation, not isinstance(subject, Remote)):
            yield Cutter(subject, calls[0], methods, form, arguments, copy)
    if not tried:
        raise unknown_parameters(unknown[0])


def _recipes(subject: Any) -> list[tuple[str, ...]]:
    """Which methods to call on a new object. The last one gives the rows."""
    methods = methods_of(subject) if is_class(subject) else []
    public = [name for name in methods if not name.startswith("_")]
    public.sort(key=lambda name: "train" not in name)
    givers = dict.fromkeys((n,) for part in _GIVES_ROWS for n in public if re.search(part, n, re.I))
    prepared = [(first, *giver) for first in _PREPARES if first in public for giver in givers]
    if any(name in methods for name in (*GETTERS, "__iter__")):
        return [(), *givers, *prepared]
    return [*givers, *prepared[:2], ()]


def _guess(calls: list[Call]) -> None:
    """Parameters of unknown names may be the data and the length. The probe will tell."""
    taken = [meaning for call in calls for meaning in call.meanings.values()]
    families = {"data": DATA_ROLES, "length": ("length", "length+1", "config")}
    vacant = [role for role, family in families.items() if not any(m in family for m in taken)]
    unknown = [(call, parameter) for call in calls for parameter in call.unknown()]
    if len(unknown) <= len(vacant):
        for (call, parameter), role in zip(unknown, vacant, strict=False):
            call.meanings[parameter.name] = role
            call.guessed.append(parameter)
