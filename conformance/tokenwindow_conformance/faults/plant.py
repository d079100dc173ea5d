"""Planting a fault: a private copy of the reference, with the fault's edits in its source."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

import tokenwindow_reference as reference

from ..ports.python_calls import reply
from ..protocol.messages import Json
from . import REFERENCE, Fault, edited_source, slips

__all__ = ["CRASHED", "edited_source", "faulty_reply", "plant"]

CRASHED = "uncaught"  # the error code of a planted port that trips over its own mistake
Merge = Callable[[bytes, dict[bytes, int]], list[int]]


@cache
def plant(fault: Fault) -> Any:
    package = f"planted_{id(fault)}"
    if "tables" not in fault.edit:  # vocabularies are slow to load
        sys.modules[f"{package}.tables"] = reference.tables
    finder = _Finder(package, fault)
    sys.meta_path.insert(0, finder)
    try:
        library = import_module(package)
    finally:
        sys.meta_path.remove(finder)
    merge = library.tokenizer.merge if "merge" in fault.edit else reference.merge.merge
    library.tokenizer.merge = _remembering(merge)
    return library


def faulty_reply(fault: Fault, op: str, args: Json) -> Json:
    library = plant(fault)
    try:
        return reply(library, op, args)
    except Exception as error:
        return {"error": {"code": CRASHED, "message": repr(error)}}


class _Finder(MetaPathFinder, Loader):
    def __init__(self, package: str, fault: Fault) -> None:
        self._package, self._fault = package, fault

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        package, _, module = name.partition(".")
        if package != self._package:
            return None
        return ModuleSpec(name, self, is_package=(REFERENCE / module).is_dir())

    def exec_module(self, module: ModuleType) -> None:
        parts = module.__name__.split(".")[1:]
        stem = "/".join([*parts, "__init__"] if hasattr(module, "__path__") else parts)
        vars(module).update(__file__=str(REFERENCE / f"{stem}.py"), slips=slips)
        exec(_compiled(edited_source(self._fault, stem), stem), vars(module))


@cache
def _compiled(source: str, module: str) -> CodeType:
    return compile(source, f"<planted {module}>", "exec")


@cache
def _remembering(merge: Merge) -> Merge:
    """Diagnosis encodes the same pieces under many faults, and merging is where the time goes."""
    seen: dict[tuple[bytes, int], list[int]] = {}

    def remembered(piece: bytes, ranks: dict[bytes, int]) -> list[int]:
        key = (piece, id(ranks))  # ranks are cached for good, so the id is never reused
        if key not in seen:
            seen[key] = merge(piece, ranks)
        return seen[key]

    return remembered
