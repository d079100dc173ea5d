"""The catalogue of faults. Each is a small edit to the reference's source, in its stage's file.

Source text that several faults edit is named once, in the file's `[anchors]`, and used as `$name`.
"""

import ast
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

import tomli

import tokenwindow_reference as reference

from ..protocol.operations import STAGES

REFERENCE = Path(reference.__file__).parent


@dataclass(frozen=True, eq=False)
class Fault:
    name: str
    stage: str
    rule: str
    cause: str
    fix: str
    edit: dict[str, list[str]]  # by file, less ".py": old text, new text, old text, new text...
    slow: bool = False  # it takes too long on some input, so only the real runner may try it
    effect: str = ""  # what it does to training


@cache
def catalogue() -> dict[str, Fault]:
    """The faults that can be planted. One that an edit to the reference outdated is left out."""
    return {fault.name: fault for fault in written_faults() if _fits(fault)}


@cache
def written_faults() -> list[Fault]:
    effects = _table("effects")
    faults = []
    for stage in STAGES:
        entries = _table(stage)
        anchors = entries.pop("anchors", {})
        for name, fields in entries.items():
            fields["effect"] = effects.get(fields["effect"], fields["effect"])
            for texts in fields["edit"].values():
                texts[:] = [Template(text).safe_substitute(anchors) for text in texts]
            faults.append(Fault(name, stage, **fields))
    return faults


def edited_source(fault: Fault, module: str) -> str:
    source = _source(module)
    texts = fault.edit.get(module, [])
    for old, new in zip(texts[::2], texts[1::2], strict=True):
        if source.count(old) != 1:
            raise LookupError(f"{fault.name}: {old!r} must stand once in the reference's {module}")
        source = source.replace(old, new)
    return source


def _fits(fault: Fault) -> bool:
    try:
        for module in fault.edit:
            edited_source(fault, module)
    except (LookupError, FileNotFoundError):
        return False
    return True


def _table(name: str) -> dict[str, Any]:
    file = Path(__file__).with_name(f"{name}.toml")
    return tomli.loads(file.read_text(encoding="utf-8")) if file.exists() else {}


@cache
def _source(module: str) -> str:
    return (REFERENCE / f"{module}.py").read_text(encoding="utf-8")


@cache
def together(faults: tuple[Fault, ...]) -> Fault | None:
    """One fault that makes all their edits, unless two of them edit the same text."""
    if len(faults) == 1:
        return faults[0]
    modules = {module for fault in faults for module in fault.edit}
    edit = {m: [text for fault in faults for text in fault.edit.get(m, [])] for m in modules}
    both = replace(faults[-1], edit=edit)
    try:
        for module in modules:  # one edit can still find its text within another's
            ast.parse(edited_source(both, module))
    except (LookupError, SyntaxError):
        return None
    return both
