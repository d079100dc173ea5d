"""The steps that a tokenizer.json lists, and the file as a port would read it that skipped one."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ..protocol.messages import Json
from .authority import IGNORED, Authority

SECTIONS = ("normalizer", "piece_normalizer", "pre_tokenizer", "decoder")
TOKEN_FLAGS = ("single_word", "lstrip", "rstrip", "normalized")
# What a flag means when the file leaves it out, or null.
IMPLIED = {"ByteLevel": "use_regex", "Metaspace": "split", "BertNormalizer": "strip_accents"}

Place = tuple[str | int, ...]


@dataclass(frozen=True)
class Slip:
    what: str  # it completes "the port seems to"
    op: str
    settings: Json
    option: bool = False  # the call's own option: to post-process, or to skip special tokens

    def authority(self) -> Authority:
        return Authority(self.settings, shapes_batches=True)

    def answerer(self) -> Callable[[str, Json], Json | None]:
        mistaken = self.authority()
        return lambda op, args: mistaken.answer(op, args, self.option) if op == self.op else None


def steps(settings: Json) -> Iterator[tuple[Place, Json]]:
    """Each step with its place in the file. A Sequence comes before the steps inside it."""

    def walk(place: Place, step: Any) -> Iterator[tuple[Place, Json]]:
        if isinstance(step, dict):
            yield place, step
            for key in ("normalizers", "pretokenizers", "decoders"):
                for at, inner in enumerate(step.get(key) or []):
                    yield from walk((*place, key, at), inner)

    for section in SECTIONS:
        yield from walk((section,), settings.get(section))


def slips(source: Json) -> Iterator[Slip]:
    settings: Json = source | dict.fromkeys(IGNORED)
    yield Slip("add the post_processor's tokens, which no answer holds", "encode", settings, True)
    yield Slip("leave special tokens out when it decodes", "decode", settings, True)
    for place, step in steps(settings):
        op = "decode" if place[0] == "decoder" else "encode"
        number = f" (step {int(place[-1]) + 1})" if len(place) > 1 else ""
        name = f"the {place[0]} {step.get('type')}{number}"
        yield Slip(f"skip {name}", op, edited(settings, place, None))
        for key, value in _misreadings(step):
            yield Slip(_reads(key, name, value), op, edited(settings, (*place, key), value))
    for key, value in _misreadings(settings["model"]):
        model = edited(settings, ("model", key), value)
        yield Slip(_reads(key, "the model", value), "encode", model)
    if added := settings.get("added_tokens"):
        yield Slip("skip the added_tokens", "encode", settings | {"added_tokens": []})
        for flag in TOKEN_FLAGS:
            for value in {not token.get(flag) for token in added} & {False, flag == "normalized"}:
                tokens = [token | {flag: value} for token in added]
                what = _reads(flag, "the added_tokens", value)
                yield Slip(what, "encode", settings | {"added_tokens": tokens})
    if ignored := [key for key in IGNORED if source.get(key)]:
        what = f"apply the file's {' and '.join(ignored)}, which no answer does"
        yield Slip(what, "encode", source)


def edited(value: Any, place: Place, new: Any) -> Any:
    """A copy with `new` at that place. None takes an item out of a list."""
    if not place:
        return new
    key, *rest = place
    if isinstance(key, str):
        return value | {key: edited(value.get(key), tuple(rest), new)}
    item = edited(value[key], tuple(rest), new)
    return [*value[:key], *([] if item is None else [item]), *value[key + 1 :]]


def _misreadings(step: Json) -> Iterator[tuple[str, Any]]:
    for key, value in step.items():
        # A step's flag may be taken for its opposite. Offsets are no part of an answer.
        if isinstance(value, bool) and key != "trim_offsets":
            yield key, not value
    if (key := IMPLIED.get(step.get("type", ""), "")) and step.get(key) is None:
        yield key, False
    if "prepend_scheme" in step:
        schemes = ("always", "first", "never")
        yield from (("prepend_scheme", s) for s in schemes if s != step["prepend_scheme"])
    if "max_input_chars_per_word" in step:
        yield "max_input_chars_per_word", 1_000_000


def _reads(key: str, owner: str, value: Any) -> str:
    if key == "max_input_chars_per_word":
        return f"ignore {key} of {owner}"
    return f"take {key} of {owner} to be {json.dumps(value)}"
