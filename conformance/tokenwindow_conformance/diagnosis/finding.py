"""One measured fact about a port's answers, as data. finding.toml has the words for each."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

import tomli

from ..terminal import counted
from .characters import named, quoted


@dataclass(frozen=True)
class Finding:
    name: str  # "topic/variant"
    facts: tuple[tuple[str, Hashable], ...] = ()
    within: tuple["Finding", ...] = ()  # the part of the answer that it is about, outermost first

    def __getitem__(self, fact: str) -> Any:
        return dict(self.facts)[fact]

    @property
    def topic(self) -> str:
        return self.name.partition("/")[0]

    @property
    def subject(self) -> Hashable:
        """Findings on one subject are rival accounts of one difference, so only one is told.

        A small case cannot tell "two further on" from "a stride further on", but many cases can.
        """
        return self.within[0] if self.within else self.topic

    def inside(self, place: "Finding") -> "Finding":
        return replace(self, within=(place, *self.within))

    def words(self) -> str:
        return ", ".join(
            _Words().format(phrases("says")[part.name], **dict(part.facts))
            for part in (*self.within, self)
        )

    def advice(self, table: str) -> str:
        """Its entry under "effect" or "fix", if it or its topic has one."""
        return phrases(table).get(self.name, phrases(table).get(self.topic, ""))


def finding(name: str, /, **facts: Hashable) -> Finding:
    return Finding(name, tuple(facts.items()))


@cache
def phrases(table: str) -> dict[str, str]:
    return dict(tomli.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[table])


class _Words(Formatter):
    """`{n:token}` counts a noun. `{text:quoted}` and `{character:named}` keep odd text legible."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, tuple):
            return ", ".join(self.format_field(item, format_spec) for item in value)
        if isinstance(value, Finding):
            return value.words()
        if format_spec in ("quoted", "named"):
            return quoted(value) if format_spec == "quoted" else named(value)
        if format_spec.isalpha() and isinstance(value, int):
            return counted(value, format_spec)
        return format(value, format_spec if isinstance(value, int) else "")
