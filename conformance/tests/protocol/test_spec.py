"""The spec, the operations' records, the schema and the golden cases must all say the same."""

import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tokenwindow_conformance.fixtures.read import BUNDLED
from tokenwindow_conformance.ports.python_calls import CALLS
from tokenwindow_conformance.protocol.operations import OPERATIONS
from tokenwindow_conformance.protocol.profiles import FULL, PROFILES

ROOT = Path(__file__).parents[3]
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


def rows_under(heading, page=SPEC):
    return table_rows(page.partition(f"\n## {heading}\n")[2].partition("\n## ")[0])[1:]


def test_every_rule_has_a_golden_case_or_a_named_test():
    assert len(RULES) == len(set(RULES)) > 80
    tested = {row[0] for row in rows_under("What no request can reach")}
    assert {case["rule"] for case in CASES} | tested | {"X1"} == set(RULES)  # X1 lists the codes


def test_the_tests_that_the_spec_names_exist():
    files = [*ROOT.glob("*/tests/**/test_*.py"), *ROOT.glob("php_port/tests/*Test.php")]
    code = "".join(file.read_text("utf-8") for file in files)
    named = {
        name for row in rows_under("What no request can reach") for name in quoted("".join(row[2:]))
    }
    assert named and named <= set(re.findall(r"(?:def|function) (test\w+)\(", code))


def test_a_profile_lists_each_rule_that_its_cases_cite():
    listed = {
        name.strip("`"): rules for name, rules in rows_under("The rules that each profile needs")
    }
    assert [*listed, FULL] == list(PROFILES)
    for name, rules in listed.items():
        needed = set()
        for letter, first, last in re.findall(r"([A-Z])(\d*)(?:–[A-Z](\d+))?", f"X, {rules}"):
            needed |= {f"{letter}{n}" for n in range(int(first or 1), int(last or first or 99) + 1)}
        cited = {case["rule"] for case in CASES if case["op"] in PROFILES[name]}
        assert cited - needed == set(), name


def test_every_error_code_has_a_golden_case():
    section = SPEC[SPEC.index("**X1.**") : SPEC.index("**X2.**")]
    codes = {row[0].strip("`") for row in table_rows(section)[1:]}
    assert codes == {case["error"] for case in CASES if "error" in case}


def test_every_operation_has_cases_and_a_real_rule():
    assert {case["op"] for case in CASES} == set(OPERATIONS) == set(CALLS)
    assert {operation.rule for operation in OPERATIONS.values()} <= set(RULES)


def test_the_protocols_page_follows_the_description():
    page = (ROOT / "docs/protocol.md").read_text("utf-8")
    rows = {op.strip("`"): result for op, result, _ in rows_under("Operations", page)}
    assert rows.keys() == OPERATIONS.keys()
    for op, result in rows.items():
        assert quoted(result) >= set(OPERATIONS[op].result), op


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
