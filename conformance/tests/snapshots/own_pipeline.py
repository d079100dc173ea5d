"""An adapter for a user's own pipeline, which is nobody's convention. Arguments change it."""

import json
import random
import sys

how = set(sys.argv[1:])
calls = 0


def encode(text, encoding, special):
    if "crash" in how:
        sys.exit("out of cheese")
    text = text.replace("W", "w") if "lower" in how else text
    return {"tokens": [ord(character) for character in text if character != ","]}


def decode(tokens, encoding):
    return {"text": "".join(map(chr, tokens)), "seconds": random.random()}


def windows(tokens, max_length, stride):
    global calls
    calls += 1
    if "raise" in how or stride != max_length:
        raise ValueError("no such column")
    starts = list(range(0, len(tokens) - max_length + ("lose-last" not in how), stride))
    if how & {"random", "seeded-once"}:
        random.Random(calls if "seeded-once" in how else None).shuffle(starts)
    rows = [tokens[start : start + max_length] for start in starts]
    return {"inputs": rows, "targets": rows}


ops = {op.__name__: op for op in (encode, decode, windows) if f"no-{op.__name__}" not in how}
greeting = {"protocol": 1, "name": "mine", "ops": list(ops), "encodings": ["letters"]}
print(json.dumps(greeting | {"stride": "length"}), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    try:
        reply = {"result": ops[request["op"]](**request["args"])}
    except ValueError as error:
        reply = {"error": {"code": "crashed", "message": str(error)}}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
