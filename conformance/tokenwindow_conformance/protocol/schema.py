"""The protocol's messages as JSON Schema. `emit` publishes it in the fixture folder."""

from .messages import PROTOCOL, Json
from .operations import OPERATIONS, Operation

TYPES: Json = {
    "id": {"type": "integer", "minimum": 0, "maximum": 2**32 - 1},
    "size": {"type": "integer", "minimum": 1},
    "hex": {"type": "string", "pattern": "^[0-9a-f]*$"},
    **{n: {"type": n} for n in ("integer", "number", "boolean", "string", "array", "object")},
}


def schema() -> Json:
    greeting = _record({"name": "string", "ops": "[string]"}, protocol={"const": PROTOCOL})
    greeting["properties"] |= {
        "encodings": _type("[string]?"),
        "versions": _type("object?"),
        "special": {"type": "array", "items": {"enum": ["allow", "ordinary", "reject"]}},
        "decode": {"const": "bytes"},
        "max_id": _type("id"),
        "stride": {"anyOf": [_type("size"), {"enum": ["length", "length+1"]}]},
        "notes": _type("[string]"),
    }
    request = _record({"id": "integer", "args": "object"}, op={"enum": list(OPERATIONS)})
    request["allOf"] = [
        {
            "if": {"properties": {"op": {"const": name}}},
            "then": {"properties": {"args": {"required": list(operation.args)}}},
        }
        for name, operation in OPERATIONS.items()
    ]
    answers = [_record({"result": "object"}), _record({}, error=_record({"code": "string"}))]
    reply = {**_record({"id": "integer"}), "oneOf": answers}

    definitions = {"greeting": greeting, "request": request, "reply": reply}
    for name, operation in OPERATIONS.items():
        definitions[f"{name}.args"] = _arguments(operation)
        definitions[f"{name}.result"] = _record(operation.result)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"tokenwindow's adapter protocol, version {PROTOCOL}",
        "description": "A line is a greeting, a request or a reply. OP.args describes valid input; "
        "a request that must be refused has the same names, with any values.",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in ("greeting", "request", "reply")],
        "$defs": definitions,
    }


def _arguments(operation: Operation) -> Json:
    record = _record(operation.args)
    for name, argument in operation.arguments.items():
        if argument.names:
            record["properties"][name] = {"enum": list(argument.names)}
    return record | {"additionalProperties": False}


def _record(fields: dict[str, str], **others: Json) -> Json:
    properties = others | {name: _type(written) for name, written in fields.items()}
    return {"type": "object", "required": list(properties), "properties": properties}


def _type(written: str) -> Json:
    if written.endswith("?"):
        return {"anyOf": [_type(written[:-1]), {"type": "null"}]}
    if written.startswith("["):
        return {"type": "array", "items": _type(written[1:-1])}
    return dict(TYPES[written])
