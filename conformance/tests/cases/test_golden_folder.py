"""The golden folder as it is committed."""

import json

from tokenwindow_conformance.emit.emitter import PLAIN
from tokenwindow_conformance.emit.versions import DIGESTS
from tokenwindow_conformance.fixtures.read import BUNDLED, Suite


def test_the_golden_folder_is_small_and_ascii():
    assert sum(path.stat().st_size for path in BUNDLED.rglob("*") if path.is_file()) < 10_000_000
    assert all(path.read_bytes().isascii() for path in BUNDLED.glob("cases/*"))
    for group in PLAIN:
        assert b'{"$' not in (BUNDLED / "cases" / f"{group}.jsonl").read_bytes()


def test_the_version_changes_with_the_cases():
    suite = Suite()
    assert suite.digest == DIGESTS[suite.version], "add a version to emit/versions.py, and emit"
    assert list(DIGESTS) == list(range(1, suite.version + 1))


def test_requests_hold_nothing_that_json_libraries_disagree_on():
    def integer(text):
        assert abs(int(text)) < 2**53

    def fraction(text):
        assert not float(text).is_integer()

    for line in (
        line for path in BUNDLED.glob("cases/*") for line in path.read_bytes().splitlines()
    ):
        args = json.loads(line)["args"]
        text = json.dumps(args, ensure_ascii=False).encode()  # fails on a lone surrogate
        json.loads(text, parse_int=integer, parse_float=fraction)
