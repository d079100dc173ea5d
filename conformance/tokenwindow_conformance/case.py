"""One golden case, and what it means to answer it."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tokenwindow_reference.tables import ENCODINGS

from .operations import Json, to_json

STAGES = {
    "read": ["read"],
    "encode": ["encode", "model"],
    "decode": ["decode", "roundtrip"],
    "windows": ["windows", "window", "contexts"],
    "batches": ["batches", "pipeline"],
    "sequences": ["lookup", "sequences", "mask", "join"],
    "split": ["split", "split_text", "draw"],
    "audit": ["audit", "account"],
    "instructions": ["instruction", "entries", "collate", "instruction_batches"],
    "pack": ["pack"],
}
STAGE_OF = {op: stage for stage, ops in STAGES.items() for op in ops}


@dataclass(eq=False)
class Case:
    id: str
    rule: str
    why: str
    op: str
    args: Json
    expected: Json = field(default_factory=dict)  # {"result": {...}} or {"error": code}
    headline: str | None = None  # "tokens", "windows" or "batches": a count that a run shows
    absent: str | None = None  # why a case that starts from a third-party file cannot run

    @property
    def encoding(self) -> str | None:
        """What an adapter must declare for this case. A misspelt name is sent to every adapter."""
        name = self.args.get("encoding")
        return name if isinstance(name, str) and name in ENCODINGS else None

    @cached_property
    def size(self) -> int:
        return len(to_json([self.args, self.expected]))

    def to_line(self) -> str:
        fields = {"id": self.id, "rule": self.rule, "why": self.why, "op": self.op}
        marks = {"headline": self.headline} if self.headline else {}
        return to_json({**fields, "args": self.args, **self.expected, **marks}) + "\n"

    @classmethod
    def from_fields(cls, fields: Json) -> "Case":
        expected: Json = {key: fields[key] for key in ("result", "error") if key in fields}
        labels = [fields[key] for key in ("id", "rule", "why", "op")]
        if not all(isinstance(label, str) for label in labels) or fields["op"] not in STAGE_OF:
            raise ValueError("a case needs an id, a rule, a why and a known op")
        outcome = fields.get("result", fields.get("error"))
        kind = dict if "result" in fields else str
        if len(expected) != 1 or not outcome or not isinstance(outcome, kind):
            raise ValueError("a case needs either a result or an error")
        name, rule, why, op = labels
        return cls(name, rule, why, op, dict(fields["args"]), expected, fields.get("headline"))


def agrees(expected: Json, got: Json) -> bool:
    """Whether an answer is the expected one. Its result may have keys beyond the expected."""
    if "result" in expected and "result" in got:
        wanted = expected["result"]
        return same(wanted, {key: got["result"][key] for key in wanted if key in got["result"]})
    return same(expected, got)


def same(left: Any, right: Any) -> bool:
    # Python takes 1, 1.0 and True for equal. Their JSON differs.
    return left == right and json.dumps(left, sort_keys=True) == json.dumps(right, sort_keys=True)
