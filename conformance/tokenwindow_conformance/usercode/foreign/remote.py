"""A PHP or JavaScript object, made to look like a Python one, so that one reading serves all."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, repeat
from types import MethodType
from typing import Any

from ..harness.arguments import Config
from ..harness.failures import Unsupported
from ..harness.parameters import Parameter
from ..harness.stand_ins import Tokenizer
from .bridge import Bridge


class Remote:
    def __init__(self, bridge: Bridge, handle: int, about: dict[str, Any]) -> None:
        self.bridge, self._handle, self._about = bridge, handle, about

    def is_class(self) -> bool:
        return bool(self._about["kind"] == "class")

    def is_iterable(self) -> bool:
        return bool(self._about["kind"] == "iterable")

    def methods(self) -> list[str]:
        return list(self._ask("methods"))

    def parameters(self, method: str = "") -> list[Parameter]:
        if self._about["kind"] not in ("class", "function"):
            return []
        found = self._ask("parameters", method)
        if isinstance(found, str):
            from .syntax import javascript_parameters  # Python code need not wait for tree-sitter

            return javascript_parameters(found)
        return [Parameter(name, required, kind) for name, required, kind in found]

    def fields(self) -> dict[Any, Any]:
        found = self._ask("fields")
        return found if isinstance(found, dict) else {}

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._about["names"]:
            raise AttributeError(name)
        return self._ask("get", name)

    def __iter__(self) -> Iterator[Any]:
        iterator = self._ask("iterate")
        for size in _chunk_sizes():
            items = iterator._ask("next", size)
            yield from items
            if len(items) < size:
                return

    def map(self, indices: range) -> Iterator[Any]:
        sizes = _chunk_sizes()
        while indices:
            size = next(sizes)
            yield from self._ask("map", list(indices[:size]))
            indices = indices[size:]

    def __call__(self, *in_order: Any, **named: Any) -> Any:
        values = {name: self._send(name, value) for name, value in named.items()}
        if in_order or self.bridge.is_php:
            return self._ask("call", list(in_order) or values)
        places: dict[int, Any] = {}
        for parameter in self.parameters() if values else []:
            if parameter.is_field:
                fields = places.setdefault(parameter.place, {})
                fields |= {name: values[name] for name in values if name == parameter.name}
            elif parameter.name in values:
                places[parameter.place] = values[parameter.name]
        return self._ask("call", places)

    def _ask(self, action: str, detail: Any = None) -> Any:
        return _receive(self.bridge, self.bridge.ask(action, self._handle, detail))

    def _send(self, name: str, value: Any) -> Any:
        if isinstance(value, Tokenizer | MethodType):
            return {"$tokenizer": "object" if isinstance(value, Tokenizer) else "function"}
        if isinstance(value, Config):
            return self._record(name, value)
        if type(value) not in (int, float, bool, str, list, dict, type(None)):
            raise Unsupported(f"only Python can take a {type(value).__name__}")
        return value

    def _record(self, name: str, config: Config) -> dict[str, Any]:
        """The fields that the source text reads from a configuration of this name."""
        text, fields = self.bridge.text, {}
        names = re.findall(rf"""\b{name}(?:\??\.|->|\[['"])(\w+)""", text)
        for listed in re.findall(rf"\{{([^{{}}]*)\}}\s*=\s*{name}\b", text):
            names += re.findall(r"(?:^|,)\s*(\w+)", listed)
        for field in names:
            with suppress(AttributeError):
                if not isinstance(value := config[field], Config):
                    fields[field] = self._send(field, value)
        return {"$object": fields} if f"{name}->" in text else fields


def load(bridge: Bridge) -> Remote:
    subject: Remote = _receive(bridge, bridge.start())
    return subject


def _chunk_sizes() -> Iterator[int]:
    """One message for each item is slow, but a probe must not reach far beyond what it reads."""
    return chain((1, 1, 4, 16, 64), repeat(512))


def _receive(bridge: Bridge, value: Any) -> Any:
    if isinstance(value, list):
        return [item if type(item) is int else _receive(bridge, item) for item in value]
    if not isinstance(value, dict):
        return value
    if "$handle" in value:
        return Remote(bridge, value["$handle"], value)
    if "$floats" in value:
        return [float("nan") if number is None else float(number) for number in value["$floats"]]
    return {key: _receive(bridge, item) for key, item in value.items()}
