import json

import pytest

from tokenwindow_conformance.check.asking import ask
from tokenwindow_conformance.check.diagnosing import diagnose
from tokenwindow_conformance.check.run import Run
from tokenwindow_conformance.ports.port import Port
from tokenwindow_conformance.protocol.greeting import Greeting
from tokenwindow_conformance.protocol.operations import OPERATIONS


class InProcess:
    """A function from a request to its answer, in place of a connection to a port."""

    is_waiting = False

    def __init__(self, answer, **offers):
        self.greeting = Greeting("wrong", list(OPERATIONS), ["gpt2", "tiny"], **offers)
        self._answer = answer

    def send(self, op, args_json, size):
        self._request = op, json.loads(args_json)

    def receive(self, is_result):
        return self._answer(*self._request), ""


@pytest.fixture(scope="session")
def diagnosed():
    def run_of(answer, plan, cases, **offers):
        port = InProcess(answer, **offers)
        run = Run(Port(argv=("wrong",)), port.greeting, plan=plan)
        run.outcomes = [ask(port, case, plan) for case in cases]
        run.groups = diagnose(run, port)
        return run

    return run_of
