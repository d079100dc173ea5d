"""The reference behind any greeting. It breaks down if asked for more than that offers."""

import json
import sys
from itertools import count

import tokenwindow_reference
from tokenwindow_conformance.ports.python_adapter import serve
from tokenwindow_conformance.ports.python_calls import reply

offer = json.loads(sys.argv[1])
numbers, by_length = count(1), {}


def respond(op, args):
    if offer.get("serves"):
        args["encoding"] = offer["serves"]
    assert "special" not in offer or op != "encode" or args["special"] in offer["special"]
    assert "max_id" not in offer or max(args.get("tokens", [0])) <= offer["max_id"]
    if args.get("stride") == offer.get("declines_stride", object()):
        return {"error": {"code": "unsupported", "message": "not that stride"}}
    if offer.get("trims"):
        args["text"] = args["text"].strip()
    answer = reply(tokenwindow_reference, op, args)
    if "result" in answer and "decode_gives" in offer and op == "decode":
        return {"result": {"hex": answer["result"]["hex"] + offer["decode_gives"]}}
    if next(numbers) >= offer.get("wrong_from", sys.maxsize):
        return {"result": {"inputs": [], "targets": []}}
    if offer.get("caches_by_length"):
        return by_length.setdefault(len(args["tokens"]), answer)
    return answer


serve({"name": "offering", **offer}, respond)
