"""Check other people's software, confirm each difference directly, and write the table of peers.

With --check, only short requests and one model are tried, and the page is left as it is.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from differences import HERE, MODELS, Difference, read_differences, text_of, tokenizer_file

from tokenwindow_conformance.check.known_failures import Entry, KnownFailures
from tokenwindow_conformance.check.plan import Plan
from tokenwindow_conformance.check.run import Run
from tokenwindow_conformance.check.runner import run_port
from tokenwindow_conformance.fixtures.case import Case
from tokenwindow_conformance.fixtures.outcome import Status
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.ports.port import Port
from tokenwindow_conformance.terminal import counted
from tokenwindow_conformance.tokenizer_suites.suite import cached_suite

PAGE = HERE.parents[1] / "docs" / "measurements.md"
START, END = "<!-- peers: written by `tox -e peers` -->\n", "<!-- end of peers -->\n"
CHECKED_MODEL = "bert-base-uncased"
SHORT_REQUEST = 5_000
# Some peers take minutes over one huge piece of text, so its outcome would depend on a time limit.
HUGE_PIECE = re.compile(r"(?<!\S)\S{5000}|(?<!\s)\s{5000}")
ADAPTERS = {
    "js-tiktoken": ("node", "npm_adapter.mjs"),
    "gpt-tokenizer": ("node", "npm_adapter.mjs"),
    "tokenizers": (sys.executable, "python_adapter.py"),
    "llms-from-scratch": (sys.executable, "python_adapter.py"),
}
# Failures are matched with differences.toml afterwards, so the runner need not diagnose them.
UNDIAGNOSED = KnownFailures([Entry(("*",), "see differences.toml", some=True)])


def measured(plan: Plan, program: str, adapter: str, *arguments: str) -> Run:
    run = run_port(Port(argv=(program, str(HERE / adapter), *arguments)), plan)
    breakdowns = [f"{o.case.id} got no answer" for o in run.having(Status.KNOWN) if not o.answer]
    if trouble := run.obstacle + run.problems + breakdowns:
        sys.exit(f"{run.name}: {'; '.join(trouble)}")
    for outcome in run.having(Status.KNOWN):
        # They have no error codes, so any refusal of invalid input is right.
        if not outcome.case.is_valid and "error" in (outcome.answer or {}):
            outcome.status = Status.PASSED
    return run


def plan_of(suite: Suite, is_check: bool) -> Plan:
    def is_asked(case: Case) -> bool:
        if len(case.args_json()) <= SHORT_REQUEST:
            return True
        return not (is_check or (case.encoding and HUGE_PIECE.search(text_of(case))))

    plan = Plan(suite, known=UNDIAGNOSED, timeout=120)
    plan.all_cases = list(filter(is_asked, plan.all_cases))
    return plan


def all_runs(models: list[str], is_check: bool) -> list[Run]:
    golden = plan_of(Suite(), is_check)
    runs = [measured(golden, *adapter, peer) for peer, adapter in ADAPTERS.items()]
    for model in models:
        file = tokenizer_file(model)
        plan = plan_of(Suite(cached_suite(Path(file), model)), is_check)
        runs.append(measured(plan, "node", "tokenizers_js_adapter.mjs", file, model))
    return runs


def table(runs: list[Run]) -> str:
    def row(run: Run) -> str:
        answered = [outcome.case for outcome in run.having(Status.PASSED, Status.KNOWN)]
        checked = run.plan.suite.encoding or ", ".join(dict.fromkeys(c.op for c in answered))
        scores = (run.score(valid=True), run.score(valid=False))
        counts = [f"{wrong:,} of {asked:,}" if asked else "not checked" for wrong, asked in scores]
        return f"| {' | '.join([run.name, checked, *counts])} |"

    heading = "| Package | Checked | Valid input: differs | Invalid input: not rejected |"
    versions = {k: v for run in runs if run.greeting for k, v in run.greeting.versions.items()}
    listed = ", ".join(f"{name} {version}" for name, version in versions.items())
    return "\n".join([heading, "|---|---|---|---|", *map(row, runs), "", f"Versions: {listed}.\n"])


def troubles(runs: list[Run], differences: list[Difference], is_check: bool) -> list[str]:
    """Failures that no difference explains, and differences that are no longer as listed."""
    found = []
    counts: Counter[int] = Counter()
    for run in runs:
        for case in (outcome.case for outcome in run.having(Status.KNOWN)):
            fitting = [
                at for at, d in enumerate(differences) if d.peer == run.name and d.explains(case)
            ]
            counts.update(fitting[:1])
            if not fitting:
                request = case.args_json()[:150]
                found.append(f"no difference explains {run.name} on {case.id}: {request}")
    for at, known in enumerate(differences):
        print(f"{known.peer}, {known.kind}, {counted(counts[at], 'case')}: {known.what}")
        if not (counts[at] or is_check):
            found.append(f"{known.peer} no longer fails a case for this: {known.what}")
        if (printed := known.called_directly()) != known.prints:
            found.append(f"{known.call} prints {printed}, not {known.prints}")
    return found


def main(arguments: list[str]) -> None:
    is_check = "--check" in arguments
    models = [CHECKED_MODEL] if is_check else list(MODELS)
    differences = [d for d in read_differences() if not d.models or {*d.models} & {*models}]
    runs = all_runs(models, is_check)
    print(table(runs))
    if found := troubles(runs, differences, is_check):
        sys.exit("\n".join(found))
    if not is_check:
        before, rest = PAGE.read_text(encoding="utf-8").split(START)
        PAGE.write_text(f"{before}{START}{table(runs)}{END}{rest.split(END)[1]}", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
