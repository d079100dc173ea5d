"""The Python side of docs/protocol.md: it serves the port, the reference, or a planted fault."""

import gc
import platform
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.metadata import version
from types import ModuleType

from ..protocol.messages import PROTOCOL, Json, from_json_quickly, to_json, to_json_quickly
from . import memory_folder
from .python_calls import CALLS, reply

LIBRARIES = {"python": "tokenwindow", "reference": "tokenwindow_reference"}


def serve(greeting: Json, respond: Callable[[str, Json], Json]) -> None:
    gc.set_threshold(100_000)  # a long answer is many small lists, which hold no cycles
    print(to_json({"protocol": PROTOCOL, **greeting}), flush=True)
    for line in sys.stdin.buffer:
        request = from_json_quickly(line)
        message = {"id": request["id"], **respond(request["op"], request["args"])}
        print(to_json_quickly(message), flush=True)


def greeting_of(name: str, library: ModuleType) -> Json:
    packages = ["tiktoken", "numpy"] if name == "python" else []
    return {
        "name": name,
        "ops": list(CALLS),
        "encodings": library.available_encodings(),
        "versions": {"python": platform.python_version(), **{p: version(p) for p in packages}},
    }


def serve_library(name: str) -> None:
    tempfile.tempdir = memory_folder()
    library = import_module(LIBRARIES[name])
    serve(greeting_of(name, library), partial(reply, library))
