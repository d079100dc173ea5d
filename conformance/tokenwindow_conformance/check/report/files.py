"""The report as files for a port's CI."""

import json
import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...diagnosis.group import Group
from ...fixtures.outcome import Outcome, Status
from ...protocol.messages import Json
from ...terminal import printable
from ..run import Run
from . import summary
from .difference import describe

FORMAT = 1


def as_json(runs: list[Run]) -> str:
    document = {
        "format": FORMAT,
        "exit_status": max(run.exit_status for run in runs),
        "suite": _suite_fields(runs[0]),
        "ports": list(map(_port_fields, runs)),
    }
    return json.dumps(document, indent=1) + "\n"


def _suite_fields(run: Run) -> Json:
    return {"version": run.plan.suite.version, "digest": run.plan.suite.digest}


def _port_fields(run: Run) -> Json:
    causes = {o: group.cause.name for group in run.groups if group.cause for o in group.outcomes}

    def case_fields(outcome: Outcome) -> Json:
        case = outcome.case
        fields = {"id": case.id, "rule": case.rule, "op": case.op, "status": outcome.status.value}
        if outcome.status is Status.FAILED:
            detail = describe(outcome, run.plan.suite)
            return {**fields, "detail": detail, "likely_cause": causes.get(outcome)}
        return fields if outcome.status is Status.PASSED else {**fields, "detail": [outcome.note]}

    return {
        "name": run.name,
        "versions": _versions(run),
        "verdict": run.verdict,
        "profiles": run.profiles,
        "level": run.level,
        "convention": run.plan.convention,
        "filter": run.plan.patterns,
        "valid_input": dict(zip(("wrong", "answered"), run.score(valid=True), strict=True)),
        "refusals": dict(zip(("wrong", "answered"), run.score(valid=False), strict=True)),
        "notes": run.greeting.notes if run.greeting else [],
        "limits": summary.limits(run),
        "problems": _problems(run),
        "counts": {status.value: len(run.having(status)) for status in Status},
        "headlines": summary.headlines(run),
        "groups": list(map(_group_fields, run.groups)),
        "cases": list(map(case_fields, run.outcomes)),
    }


def _group_fields(group: Group) -> Json:
    return {
        "valid_input": group.is_wrong_answer,
        "likely_cause": group.cause and group.cause.name,
        "cause": group.cause and group.cause.cause,
        "findings": [finding.name for finding in group.findings],
        "observations": group.observations,
        "effect": group.effect or None,
        "fix": group.fix or None,
        "fit_as_well": [fault.name for fault in group.rivals],
        "smallest": group.outcomes[0].case.id,
        "count": len(group.members),
        "rerun": group.rerun or None,
        "earlier": group.earlier,
    }


def as_junit(runs: list[Run]) -> str:
    root = Element("testsuites")
    for run in runs:
        name = printable(run.name)
        suite = SubElement(root, "testsuite", name=name)
        properties = SubElement(suite, "properties")
        for key, value in _suite_fields(run).items():
            SubElement(properties, "property", name=f"suite.{key}", value=str(value or ""))
        reruns = {outcome: group.rerun for group in run.groups for outcome in group.members}
        for outcome in run.outcomes:
            case = outcome.case
            test = _test(suite, f"{name}.{case.stage}", printable(case.id), outcome.seconds)
            if outcome.status is Status.FAILED:
                kind = "wrong answer" if case.is_valid else "not refused"
                message = printable(f"{case.rule}: {case.why}")
                details = [*describe(outcome, run.plan.suite), reruns.get(outcome, "")]
                failure = SubElement(test, "failure", message=message, type=kind)
                failure.text = "\n".join(map(printable, details))
            elif outcome.status is not Status.PASSED:
                message = printable(f"{outcome.status.value}: {outcome.note}")
                tag = "failure" if run.plan.strict and run.exit_status else "skipped"
                SubElement(test, tag, message=message)
        # A run can fail with no failing case, and a CI that reads only this file must see it.
        for number, problem in enumerate(_problems(run), 1):
            test = _test(suite, f"{name}.run", f"problem-{number}", 0)
            SubElement(test, "error", message=printable(problem))
        suite.set("tests", str(len(suite.findall("testcase"))))
        for attribute, tag in {
            "failures": "failure",
            "errors": "error",
            "skipped": "skipped",
        }.items():
            suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
        suite.set("time", f"{sum(outcome.seconds for outcome in run.outcomes):.3f}")
        said = [summary.on_valid_input(run), f"invalid input: {summary.on_refusals(run)}"]
        said += summary.limits(run)
        SubElement(suite, "system-out").text = "\n".join(map(printable, said))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}\n'


def _test(suite: Element, group: str, name: str, seconds: float) -> Element:
    return SubElement(suite, "testcase", classname=group, name=name, time=f"{seconds:.3f}")


def as_markdown(runs: list[Run]) -> str:
    def versions(run: Run) -> str:
        return ", ".join(f"{name} {version}" for name, version in _versions(run).items())

    rows = [
        ["", *(run.name for run in runs)],
        ["versions", *map(versions, runs)],
        ["suite", *map(summary.suite, runs)],
        ["valid input", *map(summary.on_valid_input, runs)],
        ["invalid input", *map(summary.on_refusals, runs)],
        *summary.stage_rows(runs).values(),
        ["not checked", *("; ".join(summary.limits(run)) for run in runs)],
        ["verdict", *("; ".join([summary.verdict(run), *_problems(run)]) for run in runs)],
    ]
    lines = ["| " + " | ".join(map(markdown_text, row)) + " |" for row in rows]
    lines.insert(1, "|---" * len(rows[0]) + "|")
    return "\n".join(lines) + "\n"


def markdown_text(text: str) -> str:
    """Entities, which no renderer takes for markup, a link or the end of a cell."""
    markup = r"[][\\`*<>&|!#~$@]|:(?! )|(?<=www)\.|(?<![a-z0-9])_|_(?![a-z0-9])"
    return re.sub(markup, lambda match: f"&#{ord(match[0])};", printable(text))


def _versions(run: Run) -> dict[str, str]:
    versions = run.greeting.versions if run.greeting else {}
    return {name: str(value)[:60] for name, value in versions.items()}


def _problems(run: Run) -> list[str]:
    if run.obstacle:
        return ["\n".join(run.obstacle), *run.problems]
    if run.laws and run.laws.faults:
        return [*(f"{fault.kind}: {fault.summary}" for fault in run.laws.faults), *run.problems]
    if run.changes:
        return ["\n".join(run.changes), *run.problems]
    if run.is_too_slow:
        return ["it is too slow to check"]
    if run.exit_status and len(run.having(Status.PASSED)) == len(run.outcomes) and not run.problems:
        return ["--strict fails it, since it does not offer the whole of a profile"]
    return run.problems


# By option: the writer, and how a file that it wrote in any release starts.
FORMATS = {
    "json": (as_json, r'\{\s*"format": \d+,\s*"exit_status"'),
    "junit": (as_junit, r'<\?xml [^>]*>\n<testsuites>\n  <testsuite name="[^"]*" tests="\d+" fail'),
    "markdown": (as_markdown, r"\|  \|[^\n]*\n[-|]+\n\| versions \|[^\n]*(\n\|[^\n]*)*\n?\Z"),
}
