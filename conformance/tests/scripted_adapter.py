"""An adapter for `windows` that misbehaves as it is told, on its second request or on [7, 7, 7]."""

import json
import os
import sys
import time
from pathlib import Path
from select import select

import tokenwindow_reference
from tokenwindow_conformance.ports.python_calls import reply

HOSTILE = "\x1b[2J</testcase><script>|[a](b)\x00\u202e\ud800\n[red]"
how = sys.argv[1]

if how == "silent":
    time.sleep(600)
name = HOSTILE if how == "hostile" else "scripted"
greeting = {"protocol": 2 if how == "newer" else 1, "name": name, "versions": {name: name}}
print(json.dumps({**greeting, "ops": [] if how == "no-ops" else ["windows"]}), flush=True)

for line in sys.stdin:
    request = json.loads(line)
    message = {"id": request["id"], **reply(tokenwindow_reference, "windows", request["args"])}
    if how == "crash-to-reject" and "error" in message:
        sys.exit(1)
    if how == "loses-last-window" and "result" in message:
        args = request["args"]
        if (len(args["tokens"]) - args["max_length"] - 1) % args["stride"] == 0:
            message["result"] = {key: rows[:-1] for key, rows in message["result"].items()}
    if how == "unshifted" and "result" in message:
        message["result"]["targets"] = message["result"]["inputs"]
    if how == "one-at-a-time" and select([sys.stdin], [], [], 0.05)[0]:
        sys.exit("a request came before the last was answered")
    if how == "wrong-once" and not Path("was-wrong").exists():
        Path("was-wrong").touch()
        message["result"] = {}
    if request["id"] == 2 or request["args"]["tokens"] == [7, 7, 7]:
        if how == "crash":
            sys.exit("out of cheese")
        if how == "deep":
            print('{"id":2,"result":{"inputs":' + "[" * 980 + "]" * 980 + "}}", flush=True)
        if how == "hang":
            Path("adapter.pid").write_text(str(os.getpid()))
            time.sleep(600)
        while how == "flood":
            sys.stdout.write("x" * 65536)
        if how == "junk":
            print("Warning: something")
        if how == "noisy-log":
            sys.stderr.write("x" * 5_000_000)
        if how == "wrong-id":
            message["id"] -= 1
        if how == "empty":
            message["result"] = {}
        if how == "floats":
            message["result"] = json.loads(json.dumps(message["result"]), parse_int=float)
        if how == "hostile":
            message = {"id": request["id"], "error": {"code": HOSTILE, "message": HOSTILE}}
    print(json.dumps(message), flush=True)

if how == "last-word":
    print("bye")
if how == "lingers":
    time.sleep(600)
sys.exit(3 if how == "bad-exit" else 0)
