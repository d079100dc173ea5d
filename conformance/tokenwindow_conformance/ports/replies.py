"""Reading the lines that an adapter prints, which may be anything at all."""

import json
from contextlib import suppress
from itertools import chain
from typing import Any

from ..errors import CannotRun
from ..protocol.greeting import Greeting
from ..protocol.messages import Json

Reply = tuple[Json, str]  # an answer in the form that a fixture holds, and an error's message

MAX_NESTING = 64
_CONTAINERS = {list, dict}
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"\\'))


class Breakdown(Exception):
    """The adapter broke the protocol. That is never a right answer, not even to a bad request."""


def _parse_object(line: bytes) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(line.decode("utf-8-sig")), dict):
            if _may_be_deep(line):
                _refuse_deep_nesting(value)
            return value
    raise Breakdown(f"the adapter printed {quote(line)}, not a JSON object; log to standard error")


def _may_be_deep(line: bytes) -> bool:
    """A quick look, which clears the long replies: few brackets remain once rows are taken out."""
    brackets = line.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    return len(brackets.replace(b"[]", b"").replace(b"[]", b"")) > MAX_NESTING // 2


def _refuse_deep_nesting(message: Json) -> None:
    """Python can parse more levels than it can then compare or print."""
    level: list[Any] = [message]
    for _ in range(MAX_NESTING):
        members = chain.from_iterable(
            each.values() if type(each) is dict else each for each in level
        )
        level = [member for member in members if type(member) in _CONTAINERS]
        if not level:
            return
    raise Breakdown(f"the adapter printed JSON that is nested over {MAX_NESTING} deep")


def parse_greeting(line: bytes) -> Greeting:
    fields = _parse_object(line)
    if isinstance(reason := fields.get("cannot_run"), str):
        raise CannotRun(*reason.split("\n"))
    try:
        return Greeting.from_fields(fields)
    except ValueError as wanted:
        raise Breakdown(f"the first line must have {wanted}, but is {quote(line)}") from None


def printed_result(line: bytes, request_id: int) -> bytes | None:
    """The result's JSON, if the reply is written in the usual way, with no spaces."""
    start, end = b'{"id":%d,"result":' % request_id, b"}\n"
    return line[len(start) : -len(end)] if line.startswith(start) and line.endswith(end) else None


def parse_reply(line: bytes, request_id: int) -> Reply:
    fields = _parse_object(line)
    result, error = fields.get("result"), fields.get("error")
    if type(fields.get("id")) is int and fields["id"] == request_id:
        if isinstance(result, dict) and error is None:
            return {"result": result}, ""
        if isinstance(error, dict) and isinstance(error.get("code"), str) and result is None:
            return {"error": error["code"]}, str(error.get("message", ""))[:300]
    raise Breakdown(
        f"the adapter printed {quote(line)}, not id {request_id} with a result or an error code"
    )


def quote(line: bytes) -> str:
    return repr(line[:120].decode(errors="replace").rstrip("\n"))
