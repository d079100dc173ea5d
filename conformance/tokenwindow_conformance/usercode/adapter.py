"""The adapter's process: it loads the user's code, works out what it is, and serves it."""

import gc
import json
import os
import platform
import sys
import tempfile
import warnings
from functools import partial
from multiprocessing.util import get_temp_dir
from pathlib import Path
from typing import TextIO

from ..errors import CannotRun
from ..protocol.messages import PROTOCOL, RAISED, TOO_SLOW, UNREADABLE, UNSUPPORTED, Json, to_json
from .collate import CollateService
from .harness.arguments import Arguments
from .harness.failures import (
    FAILURES,
    Endless,
    TooSlow,
    Undecided,
    Unreadable,
    Unsupported,
    explain,
    is_deliberate,
)
from .harness.roles import Literal, read_hints
from .harness.stand_ins import keep_tiktoken_offline
from .harness.unclear import NoConvention, Unclear, audit_advice, wrapper_advice
from .kinds import is_collate, is_tokenizer
from .loading import load, subject_of
from .sandbox.confinement import confine, end_with_runner
from .sandbox.project_copy import ProjectCopy
from .tokenizer import TokenizerService
from .windows.serving import WindowService

Service = WindowService | CollateService | TokenizerService


def main(order_as_json: str) -> None:
    order = json.loads(order_as_json)
    end_with_runner(Path(order["scratch"]))
    requests, replies = _take_the_pipes()
    warnings.simplefilter("ignore")
    sys.dont_write_bytecode = True
    sys.argv = [order["home"]]
    keep_tiktoken_offline()
    service, greeting = start(order, _enter_sandbox(order))
    gc.freeze()  # or a collection among torch's objects could pass for an endless loop
    gc.set_threshold(100_000)  # the rows of a long answer hold no cycles
    print(to_json(greeting), file=replies, flush=True)
    if service:
        for request in map(json.loads, requests):
            answer = reply(service, request["op"], request["args"])
            print(to_json({"id": request["id"], **answer}), file=replies, flush=True)
    os._exit(0)  # without waiting for the code's threads, or for torch to shut down


def start(order: Json, copy: ProjectCopy) -> tuple[Service | None, Json]:
    """The service and its greeting, or the greeting that says why there is none."""
    while True:
        try:
            arguments = Arguments(read_hints(order["hints"]))
            service = _understand(order, arguments, copy)
            if copy.release():  # those files may change what the code does
                continue
            greeting = service.greeting()
            understanding = _understanding(service, arguments)
            greeting["notes"] = [*understanding, *greeting["notes"], *arguments.remarks]
            known = {"protocol": PROTOCOL, "name": order["title"]}
            return service, known | greeting | {"versions": {"python": platform.python_version()}}
        except CannotRun as error:
            lines = error.lines()
        except Undecided as error:
            lines = [str(error), "Move NAME, and what it needs, into a file of its own."]
        except FAILURES as error:
            lines = [f"loading it failed: {explain(error)}"]
        if not copy.release(lines[0]):
            break
    if "ModuleNotFoundError" in lines[0]:
        lines[1:] = [
            f"Install what it needs for the Python that runs tokenwindow, {sys.executable}."
        ]
    return None, {"protocol": PROTOCOL, "cannot_run": "\n".join(lines)}


def _enter_sandbox(order: Json) -> ProjectCopy:
    scratch, home = Path(tempfile.mkdtemp(dir=order["scratch"])), Path(order["home"])
    is_enforced = confine(scratch, [Path.cwd(), home.parent])
    copy = ProjectCopy(scratch / "copy", home, may_link=is_enforced)
    temporary = copy.folder(Path(tempfile.gettempdir()))
    tempfile.tempdir = str(scratch)
    get_temp_dir()  # workers' sockets need a short path, and one that is not swept
    os.environ["TMPDIR"] = tempfile.tempdir = str(temporary)
    os.environ["HF_DATASETS_CACHE"] = str(temporary / "datasets")
    if not home.suffix.lower().endswith(("php", "js")):  # their version managers live at home
        os.environ["HOME"] = str(copy.folder(Path.home()))
    return copy


def reply(service: Service, op: str, args: Json) -> Json:
    try:
        return {"result": service.answer(op, args)}
    except (Unsupported, Undecided, PermissionError) as error:  # the last is the sandbox's doing
        return {"error": {"code": UNSUPPORTED, "message": str(error)}}
    except TooSlow as error:
        return {"error": {"code": TOO_SLOW, "message": str(error)}}
    except FAILURES as error:
        # Such code has no error codes, so on invalid input any refusal is the right one.
        code = is_deliberate(error) and service.refusal(op, args)
        otherwise = UNREADABLE if isinstance(error, Unreadable | Endless) else RAISED
        return {"error": {"code": code or otherwise, "message": explain(error)}}


def _understand(order: Json, arguments: Arguments, copy: ProjectCopy) -> Service:
    subject = subject_of(order, arguments, copy)
    name, kind = order["name"], "windows"
    try:
        if is_tokenizer(subject, name):
            kind = "tokenizer"
            return TokenizerService(subject, arguments)
        if not callable(subject):
            raise CannotRun(f"{name} is not a class, a function or a tokenizer")
        if is_collate(subject, name):
            kind = "collate"
            return CollateService(subject, arguments, order)
        reload = partial(load, order, arguments, copy)
        return WindowService(reload, subject, arguments, copy, order)
    except Unclear as error:
        advice = [] if kind == "tokenizer" else audit_advice(order)
        if not isinstance(error, NoConvention):
            advice[:0] = wrapper_advice(Path(order["file"]).suffix.lower(), name, kind)
        raise CannotRun(*error.args, *advice) from None


def _understanding(service: Service, arguments: Arguments) -> list[str]:
    used = {label.split()[-1].split(".")[-1] for label in arguments.understood}
    idle = [name for name, meaning in arguments.hints.items() if meaning != "default"]
    if idle := [name for name in idle if name not in used and name not in ("encoding", "labels")]:
        raise CannotRun(f"--arg names {idle[0]}, which the code neither takes nor reads")
    groups: dict[str, list[str]] = {}
    for label, meaning in arguments.understood.items():
        kind = "set" if isinstance(meaning, Literal) else "default" if meaning == "default" else ""
        said = label if kind == "default" else f"{label} is {service.describe(meaning)}"
        groups.setdefault(kind, []).append(said)
    leads = {"": "", "set": "for this check, ", "default": "left at the default: "}
    return [lead + ", ".join(groups[kind]) for kind, lead in leads.items() if kind in groups]


def _take_the_pipes() -> tuple[TextIO, TextIO]:
    """Keeps the protocol's pipes for us. The code reads nothing, and prints to nowhere."""
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", errors="replace")
    return requests, replies
