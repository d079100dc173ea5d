"""An adapter for a tokenizer in Python. Put your own in place of ours."""

import json
import sys
from typing import Any

from tokenwindow import Tokenizer, TokenWindowError, available_encodings


def answer(op: str, args: dict[str, Any]) -> dict[str, Any]:
    tokenizer = Tokenizer(args["encoding"])
    if op == "encode":
        return {"tokens": tokenizer.encode(args["text"], args["special"])}
    return {"hex": tokenizer.decode_bytes(args["tokens"]).hex()}


greeting = {"protocol": 1, "name": "mine", "ops": ["encode", "decode"], "decode": "bytes"}
print(json.dumps({**greeting, "encodings": available_encodings()}), flush=True)

for line in sys.stdin:
    request = json.loads(line)
    try:
        reply = {"result": answer(request["op"], request["args"])}
    except TokenWindowError as error:
        reply = {"error": {"code": error.code, "message": str(error)}}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
