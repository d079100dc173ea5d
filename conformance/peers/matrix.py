"""Check other people's software, confirm each difference directly, and write docs/peers.md.

With --check, the page is left as it is, and only two of the models are tried.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from differences import HERE, MODELS, Difference, read_differences, tokenizer_file

from tokenwindow_conformance.check.known_failures import Entry, KnownFailures
from tokenwindow_conformance.check.outcome import Status
from tokenwindow_conformance.check.plan import Plan
from tokenwindow_conformance.check.run import Run
from tokenwindow_conformance.check.runner import run_port
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.fixtures.write import write_folder
from tokenwindow_conformance.ports.port import Port
from tokenwindow_conformance.tokenizer_suites.suite import tokenizer_suite

PAGE = HERE.parents[1] / "docs" / "peers.md"
GENERATED_FROM = "<!-- Generated from here on by `tox -e peers`. -->\n"
HUGE_PIECES = (
    "digits",
    "punctuation",
    "newlines",
    "letters",
    "spaces",
    "million-spaces",
    "late-change",
)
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
    breakdowns = [f"{o.case.id} got no answer" for o in run.having(Status.KNOWN) if not o.got]
    if trouble := run.obstacle + run.problems + breakdowns:
        sys.exit(f"{run.name}: {'; '.join(trouble)}")
    return run


def golden_runs() -> Iterator[Run]:
    plan = Plan(known=UNDIAGNOSED, timeout=120)
    huge = tuple(f"/long/{name}" for name in HUGE_PIECES)
    plan.all_cases = [case for case in plan.all_cases if not case.id.endswith(huge)]
    return (measured(plan, *adapter, peer) for peer, adapter in ADAPTERS.items())


def model_run(model: str) -> Run:
    file = tokenizer_file(model)
    with TemporaryDirectory() as folder:
        write_folder(Path(folder), tokenizer_suite(Path(file), model)[0], "tokenizer")
        plan = Plan(Suite(Path(folder)), known=UNDIAGNOSED, timeout=120)
        return measured(plan, "node", "tokenizers_js_adapter.mjs", file, model)


def table(heading: list[str], rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(c.replace("|", r"\|") for c in row) + " |" for row in rows]
    return "\n".join(["| " + " | ".join(heading) + " |", "|---" * len(heading) + "|", *lines])


def overview(runs: list[Run]) -> str:
    def row(run: Run) -> list[str]:
        answered = [outcome.case for outcome in run.having(Status.PASSED, Status.KNOWN)]
        ops = ", ".join(dict.fromkeys(case.op for case in answered))
        encodings = ", ".join(run.greeting.encodings if run.greeting else [])
        scores = (run.score(valid=True), run.score(valid=False))
        counts = [f"{wrong:,} of {asked:,}" if asked else "not checked" for wrong, asked in scores]
        return [run.name, ops + f" in {encodings}" * bool(encodings), *counts]

    heading = ["Package", "What was checked", "Valid input: differs", "Bad input: not refused"]
    versions = {k: v for run in runs if run.greeting for k, v in run.greeting.versions.items()}
    listed = ", ".join(f"{name} {version}" for name, version in versions.items())
    return f"## Results\n\n{table(heading, list(map(row, runs)))}\n\nVersions: {listed}."


def counted_by_difference(runs: list[Run], differences: list[Difference]) -> Counter[int]:
    counts: Counter[int] = Counter()
    unexplained = []
    for run in runs:
        for case in (outcome.case for outcome in run.having(Status.KNOWN)):
            fitting = [
                at for at, d in enumerate(differences) if d.peer == run.name and d.explains(case)
            ]
            counts.update(fitting[:1])
            if not fitting:
                unexplained.append(f"  {run.name} {run.plan.suite.encoding or ''}: {case.id}")
    if unexplained:
        sys.exit("\n".join(["differences.toml does not explain these failures:", *unexplained]))
    return counts


def difference_tables(runs: list[Run], differences: list[Difference]) -> Iterator[str]:
    counts = counted_by_difference(runs, differences)
    rows: dict[str, list[list[str]]] = {}
    for at, known in enumerate(differences):
        if not counts[at]:
            sys.exit(f"{known.peer} no longer fails a case for this: {known.what}")
        if (printed := known.called_directly()) != known.prints:
            sys.exit(f"{known.call} prints {printed}, not {known.prints}")
        shown = "".join(f"With {model}, " for model in known.models[:1])
        shown += f"`{known.call}` gives `{printed}`"
        rows.setdefault(known.peer, []).append([known.kind, str(counts[at]), known.what, shown])
    for peer in rows:
        yield f"### {peer}\n\n" + table(["Kind", "Cases", "Difference", "Direct call"], rows[peer])


def main(arguments: list[str]) -> None:
    is_check = "--check" in arguments
    models = list(MODELS)[: 2 if is_check else None]
    differences = [d for d in read_differences() if not d.models or d.models[0] in models]
    runs = [*golden_runs(), *map(model_run, models)]
    generated = "\n" + "\n\n".join([overview(runs), *difference_tables(runs, differences)]) + "\n"
    print(generated)
    if not is_check:
        introduction = PAGE.read_text(encoding="utf-8").partition(GENERATED_FROM)[0]
        PAGE.write_text(introduction + GENERATED_FROM + generated, encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
