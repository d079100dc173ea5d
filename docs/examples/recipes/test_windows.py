"""pytest, straight from the fixtures. Put your own function in place of `slide`."""

import json
from pathlib import Path
from typing import Any

import pytest

LINES = Path("tokenwindow-fixtures/cases/windows.jsonl").read_text().splitlines()
CASES = [case for case in map(json.loads, LINES) if "result" in case]


def slide(tokens: list[int], max_length: int, stride: int) -> dict[str, list[list[int]]]:
    starts = range(0, len(tokens) - max_length, stride)
    return {
        "inputs": [tokens[start : start + max_length] for start in starts],
        "targets": [tokens[start + 1 : start + max_length + 1] for start in starts],
    }


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_windows(case: dict[str, Any]) -> None:
    assert slide(**case["args"]) == case["result"], case["why"]
