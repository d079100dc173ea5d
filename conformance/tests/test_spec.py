"""The spec, the operations' records, the schema and the golden cases must all say the same."""

import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tokenwindow_conformance.fixtures.read import BUNDLED
from tokenwindow_conformance.protocol.operations import OPERATIONS

ROOT = Path(__file__).parents[2]
SPEC = (ROOT / "docs/spec.md").read_text("utf-8")
RULES = re.findall(r"^\*\*([A-Z]\d+)\.\*\*", SPEC, re.M)
SCHEMA = json.loads((BUNDLED / "protocol.schema.json").read_bytes())
# As they are stored. Building every placeholder's value would take longer than all these tests.
CASES = [
    json.loads(line)
    for path in sorted(BUNDLED.glob("cases/*.jsonl"))
    for line in path.read_bytes().splitlines()
]


def table_rows(text):
    rows = re.findall(r"^\| (.*) \|$", text, re.M)
    return [row.split(" | ") for row in rows]


def quoted(text):
    return set(re.findall(r"`([^`]+)`", text))


def excuses():
    """The spec's table of what no golden case can show: each row's rule and tests."""
    section = SPEC.partition("\n## What the golden cases cannot show\n")[2]
    return [(row[0], quoted(row[-1])) for row in table_rows(section)[1:]]


def test_every_rule_has_a_golden_case_or_a_named_test():
    assert len(RULES) == len(set(RULES)) > 80
    cited = {case["rule"] for case in CASES}
    assert cited | {rule for rule, _ in excuses()} == set(RULES)


@pytest.mark.parametrize(("rule", "tests"), excuses(), ids=[rule for rule, _ in excuses()])
def test_the_tests_that_the_spec_names_exist(rule, tests):
    assert tests
    for test in tests:
        path, name = test.split("::")
        assert re.search(rf"(def|function) {name}\(", (ROOT / path).read_text("utf-8")), test


def test_every_error_code_has_a_golden_case():
    section = SPEC[SPEC.index("**X1.**") : SPEC.index("**X2.**")]
    codes = {row[0].strip("`") for row in table_rows(section)[1:]}
    assert codes == {case["error"] for case in CASES if "error" in case}


def test_every_operation_has_cases_and_a_real_rule():
    assert {case["op"] for case in CASES} == set(OPERATIONS)
    assert {operation.rule for operation in OPERATIONS.values()} <= set(RULES)


def test_the_page_of_operations_follows_the_records():
    page = (ROOT / "docs/operations.md").read_text("utf-8")
    groups = re.findall(r"^- The \*([\w ]+)\* are (.*?)\.\s", page, re.M | re.S)
    listed = []
    for section in page.split("\n## Edition ")[1:]:
        for op, args, result, _ in table_rows(section)[1:]:
            listed.append(op.strip("`"))
            record = OPERATIONS[listed[-1]]
            for group, members in groups:
                args = args.replace(group, members)
            assert quoted(re.sub(r"\(.*?\)", "", args)) == set(record.args), op
            assert quoted(result) >= set(record.result), op
    assert listed == list(OPERATIONS)


def validator(name):
    return Draft202012Validator(SCHEMA["$defs"][name])


def sample(value):
    """The value with each list cut to its ends, which keeps its types and saves the time."""
    if isinstance(value, list):
        return [sample(item) for item in (value[:1] + value[1:][-1:])]
    return value


def stored(fields):
    return {key: sample(value) for key, value in fields.items() if '{"$' not in json.dumps(value)}


@pytest.mark.parametrize("op", OPERATIONS)
def test_the_golden_cases_fit_the_schema(op):
    cases = [case for case in CASES if case["op"] == op]
    for part in ("args", "result"):
        record = SCHEMA["$defs"][f"{op}.{part}"]
        check = validator(f"{op}.{part}").evolve(schema={"properties": record["properties"]})
        for case in cases:
            if part in case and "$answer" not in case[part]:
                assert set(case[part]) == set(record["required"]), case["id"]
            if "result" in case:
                check.validate(stored(case[part]))


def test_the_schema_tells_messages_from_other_lines():
    Draft202012Validator.check_schema(SCHEMA)
    check = Draft202012Validator(SCHEMA)
    shown = re.findall(r"^[<>] (\{.*\})$", (ROOT / "docs/protocol.md").read_text("utf-8"), re.M)
    assert shown
    for line in shown:
        check.validate(json.loads(line))
    assert not check.is_valid({"id": 1, "op": "windows", "args": {"tokens": []}})
    assert not check.is_valid({"id": 1, "result": {}, "error": {"code": "too_short"}})
    assert not validator("windows.result").is_valid({"inputs": [[-1]], "targets": [[1]]})
