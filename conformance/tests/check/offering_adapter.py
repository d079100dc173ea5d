"""The reference behind any greeting. It breaks down if asked for more than that offers."""

import json
import sys

import tokenwindow_reference
from tokenwindow_conformance.ports.python_adapter import serve
from tokenwindow_conformance.ports.python_calls import reply

offer = json.loads(sys.argv[1])


def respond(op, args):
    assert args.get("encoding") in (None, *offer.get("encodings", ()))
    assert "special" not in offer or args["special"] in offer["special"]
    assert "max_id" not in offer or max(args["tokens"]) <= offer["max_id"]
    assert "stride" not in offer or args["stride"] == args["max_length"]
    if args.get("stride") == offer.get("declines_stride", 0):
        return {"error": {"code": "unsupported", "message": "not that stride"}}
    if offer.get("trims"):
        args["text"] = args["text"].strip()
    return reply(tokenwindow_reference, op, args)


serve({"name": "offering", **offer}, respond)
