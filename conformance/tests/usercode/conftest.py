import json
import shutil
import sys
from collections import deque
from pathlib import Path
from tempfile import mkdtemp
from textwrap import dedent

import pytest
import tiktoken
from tiktoken_ext import openai_public

from tokenwindow_conformance.check.plan import Plan
from tokenwindow_conformance.check.report.screen import lines
from tokenwindow_conformance.check.runner import run_port
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.ports.port import Port, Source
from tokenwindow_conformance.ports.replies import parse_reply
from tokenwindow_conformance.protocol.greeting import Greeting
from tokenwindow_conformance.protocol.messages import agrees, to_json
from tokenwindow_conformance.usercode import adapter
from tokenwindow_conformance.usercode.foreign.bridge import Bridge
from tokenwindow_conformance.usercode.harness import stand_ins
from tokenwindow_conformance.usercode.sandbox.project_copy import ProjectCopy

SOURCES = Path(__file__).with_name("sources")
FOUR = {"tokens": [10, 11, 12, 13], "max_length": 2, "stride": 1}


class Served:
    def __init__(self, service, greeting, golden):
        self.service, self.greeting, self.golden = service, greeting, golden
        self.said = greeting.get("cannot_run") or "\n".join(greeting["notes"])

    def ask(self, op="windows", **changes):
        assert self.service, self.said
        args = FOUR | changes if op == "windows" else changes
        answer = adapter.reply(self.service, op, args)
        return answer.get("result") or answer["error"]

    def wrong(self, op="windows", at_least=5, prefix=""):
        """The golden cases with valid input that it gets wrong."""
        assert self.service, self.said
        cases = [c for c in self.golden.values() if c.op == op and c.id.startswith(prefix)]
        cases = [c for c in cases if "result" in c.expected and c.size < 600]
        answers = {case.id: adapter.reply(self.service, op, case.args) for case in cases}
        asked = [c for c in cases if answers[c.id].get("error", {}).get("code") != "unsupported"]
        assert len(asked) >= at_least
        return [case.id for case in asked if not agrees(case.expected, answers[case.id])]


@pytest.fixture
def serve(tmp_path, monkeypatch, golden, unavailable):
    """The adapter in this process, which is quick. All that it changes is put back."""
    (project := tmp_path / "project").mkdir()
    monkeypatch.chdir(project)
    for name in ("path", "meta_path"):
        monkeypatch.setattr(sys, name, list(getattr(sys, name)))
    for owner, name in (
        (tiktoken, "get_encoding"),
        (tiktoken.model, "get_encoding"),
        (openai_public, "load_tiktoken_bpe"),
        (openai_public, "data_gym_to_mergeable_bpe_ranks"),
        (stand_ins.Tokenizer, "replaces_libraries"),
        (Bridge, "patience"),
    ):
        monkeypatch.setattr(owner, name, getattr(owner, name))
    monkeypatch.setattr(stand_ins.Tokenizer, "made", 0)
    stand_ins.keep_tiktoken_offline()

    def start(target, code=None, *hints, **options):
        file, name = target.split(":", 1)
        if file.endswith("js") and not shutil.which("node"):
            unavailable("node is not installed")
        if code is None:
            code = (SOURCES / file).read_bytes()
        monkeypatch.chdir(project)
        (project / file).write_bytes(dedent(code).encode() if isinstance(code, str) else code)
        order = Port(source=Source(file, name), hints=hints, **options).order()
        greeted = adapter.start(
            order, ProjectCopy(Path(mkdtemp(dir=tmp_path), "copy"), project / file)
        )
        return Served(*greeted, golden)

    yield start
    for name, module in list(sys.modules.items()):
        if project.as_posix() in str(vars(module).get("__file__")):
            del sys.modules[name]


class _InProcess:
    """A connection to an adapter in this process."""

    def __init__(self, served):
        if not served.service:
            raise CannotRun(*served.said.split("\n"))
        self._service, self._replies = served.service, deque()
        self.greeting = Greeting.from_fields(served.greeting)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    finish = stop = __exit__

    @property
    def is_waiting(self):
        return bool(self._replies)

    def send(self, op, args_json, *_):
        reply = adapter.reply(self._service, op, json.loads(args_json))
        self._replies.append(parse_reply(to_json({"id": 1, **reply}).encode(), 1))

    def receive(self, *_):
        return self._replies.popleft()

    def ask(self, op, args, *_, **__):
        self.send(op, to_json(args))
        return self.receive()


@pytest.fixture
def check(serve, monkeypatch, golden):
    """A whole run of a.py:f, on the cases whose IDs start with `cases` and that `keep` takes."""

    def run(*parts, convention="book", cases="windows/grid/n11", keep=lambda c: c.size < 600):
        code = "\n".join(map(dedent, parts))
        chosen = [c for c in golden.values() if c.id.startswith(cases)]
        served = serve("a.py:f", code, convention=convention)
        monkeypatch.setattr(
            Plan, "cases_for", lambda _, __, ops: [c for c in chosen if c.op in ops and keep(c)]
        )
        monkeypatch.setattr(Plan, "connect", lambda *_: _InProcess(served))
        done = run_port(Port(source=Source("a.py", "f")), Plan(convention=convention))
        done.said = "\n".join(text for text, _ in lines([done]))
        return done

    return run
