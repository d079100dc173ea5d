"""Whose answers a fuzzed port is compared with: the reference's, or a tokenizer.json's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..cases.generated.questions import Questions
from ..protocol.arguments.argument import Request
from ..protocol.messages import Json
from ..protocol.operations import OPERATIONS


@dataclass(frozen=True)
class Oracle:
    name: str
    questions: dict[str, Questions]  # by operation
    given: Json  # the options that are not drawn
    fragments: Sequence[str] = ()  # what else its texts should hold


def of_reference(encoding: str) -> Oracle:
    questions = {op: Questions(op) for op in OPERATIONS}
    return Oracle("the reference", questions, {"encoding": encoding})


def of_tokenizer(path: Path, encoding: str) -> Oracle:
    from ..tokenizer_suites.authority import Authority  # slow to import

    authority = Authority.from_file(path)
    names = authority.names()
    ids = list(names)

    def answer(op: str, args: Json) -> Json:
        is_known = all(token in names for token in args.get("tokens", ()))
        return (authority.answer(op, args) if is_known else None) or {"error": "no answer"}

    def any_id(r: Request) -> object:
        return lambda place: r.dice.pick(ids)

    added = [token["content"] for token in authority.settings.get("added_tokens", [])]
    questions = {op: Questions(op, partial(answer, op)) for op in ("encode", "decode")}
    given = {"encoding": encoding, "special": "allow", "id_kind": any_id}
    return Oracle("tokenizers", questions, given, added)
