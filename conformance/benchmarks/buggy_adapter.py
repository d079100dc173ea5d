"""The Python port, with the bug that its argument names."""

import sys

import tokenwindow
from tokenwindow_conformance.ports.python_adapter import greeting_of, serve
from tokenwindow_conformance.ports.python_calls import reply
from tokenwindow_conformance.protocol.messages import Json

BUG = sys.argv[1]
by_size: dict[str, Json] = {}


def respond(op: str, args: Json) -> Json:
    if BUG == "encode" and op == "encode" and isinstance(args["text"], str):
        args["text"] = args["text"].replace("\u00a0", " ").rstrip("\n")
    answer = reply(tokenwindow, op, args)
    if BUG == "windows" and op == "windows" and "result" in answer:
        return {"result": {key: rows[:-1] for key, rows in answer["result"].items()}}
    if BUG == "lenient" and "error" in answer:
        return {"result": {}}
    if BUG == "cache" and op == "decode" and "result" in answer:
        return by_size.setdefault(f"{args['encoding']} {len(args['tokens'])}", answer)
    return answer


serve(greeting_of("python", tokenwindow), respond)
