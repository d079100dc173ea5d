"""Messages as JSON, and what it means for two answers to agree."""

import json
import marshal
from contextlib import suppress
from typing import Any

import msgspec

Json = dict[str, Any]

PROTOCOL = 1
UNSUPPORTED = "unsupported"  # the error code of a request that a port does not offer to answer
# Code that is checked with no adapter has no error codes, so these two say how it failed.
RAISED, UNREADABLE = "raised", "unreadable"
TOO_SLOW = "too_slow"  # it was stopped, which says nothing of its answer


def _plain(array_or_record: Any) -> Any:
    return array_or_record.tolist() if hasattr(array_or_record, "tolist") else vars(array_or_record)


_ENCODER = json.JSONEncoder(separators=(",", ":"), default=_plain)


def to_json(value: Any) -> str:
    return _ENCODER.encode(value)


def to_json_quickly(value: Any) -> str:
    """For long lists of IDs. It may spell a float in another way, so nothing stored uses it."""
    with suppress(UnicodeError):  # only `to_json` escapes what is not ASCII
        return msgspec.json.encode(value, enc_hook=_plain).decode("ascii")
    return to_json(value)


def from_json_quickly(text: str | bytes) -> Any:
    with suppress(msgspec.DecodeError):  # only `json` takes a lone surrogate
        return msgspec.json.decode(text)
    return json.loads(text)


def as_answer(reply: Json) -> Json:
    """A reply as a fixture holds it: plain data, and of an error only its code."""
    reply = json.loads(to_json(reply))
    return {"error": reply["error"]["code"]} if "error" in reply else {"result": reply["result"]}


def agrees(expected: Json, got: Json) -> bool:
    """Whether an answer is the expected one. Its result may have keys beyond the expected."""
    if "result" in expected and "result" in got:
        wanted = expected["result"]
        return same(wanted, {key: got["result"][key] for key in wanted if key in got["result"]})
    return same(expected, got)


def same(left: Any, right: Any) -> bool:
    # Python takes 1, 1.0 and True for equal. Their JSON differs, and marshal shows that sooner.
    return left == right and (
        marshal.dumps(left, 0) == marshal.dumps(right, 0)
        or json.dumps(left, sort_keys=True) == json.dumps(right, sort_keys=True)
    )
