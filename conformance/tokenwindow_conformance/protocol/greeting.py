"""An adapter's first line: who it is, and what it offers."""

from dataclasses import dataclass, field
from typing import Any

from tokenwindow_reference.tables import CONVENTIONS
from tokenwindow_reference.tokenizer import SPECIAL_MODES

from .messages import PROTOCOL, Json

MAX_ID = 2**32 - 1


@dataclass(frozen=True)
class Greeting:
    name: str
    ops: list[str]
    encodings: list[str] = field(default_factory=list)
    versions: Json = field(default_factory=dict)
    special: list[str] = field(default_factory=lambda: list(SPECIAL_MODES))
    max_id: int = MAX_ID
    decode: str | None = None  # "bytes", if its replies to decode hold no text
    stride: int | str | None = None  # a fixed one: a number, "length" or "length+1"
    notes: list[str] = field(default_factory=list)  # shown with the verdict
    convention: str | None = None  # only for the user's own code: the one that it shows

    @classmethod
    def from_fields(cls, fields: Json) -> "Greeting":
        """Raises ValueError, which says what a greeting should have held."""
        if type(fields.get("protocol")) is not int or fields["protocol"] != PROTOCOL:
            raise ValueError(f'"protocol": {PROTOCOL}')
        if not isinstance(fields.get("name"), str) or not _names(fields.get("ops")):
            raise ValueError("a name and a list of ops")
        given = {key: fields[key] for key in _OPTIONAL if fields.get(key) not in (None, [], {})}
        for key, (is_sound, shape) in _OPTIONAL.items():
            if key in given and not is_sound(given[key]):
                raise ValueError(f'{shape} as its "{key}"')
        return cls(fields["name"][:120], fields["ops"], **given)


def _names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


def _size(value: Any) -> bool:
    return type(value) is int and value > 0


_OPTIONAL = {
    "encodings": (_names, "a list of names"),
    "versions": (lambda value: isinstance(value, dict), "an object"),
    "special": (
        lambda value: _names(value) and set(value) <= set(SPECIAL_MODES),
        f"a list of modes from {', '.join(SPECIAL_MODES)}",
    ),
    "max_id": (_size, "an integer from 1"),
    "decode": (lambda value: value == "bytes", '"bytes"'),
    "stride": (
        lambda value: _size(value) or value in ("length", "length+1"),
        'a number, "length" or "length+1"',
    ),
    "notes": (_names, "a list of sentences"),
    "convention": (lambda value: value in list(CONVENTIONS), "a convention's name"),
}
