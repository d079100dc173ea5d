"""The folder in which fuzzing keeps what it found, as cases that `check` can replay."""

from pathlib import Path

from ..errors import CannotRun
from ..fixtures.case import Case
from ..fixtures.read import MANIFEST, TOKEN_NAMES, Suite
from ..fixtures.write import Files, with_manifest, write_folder

CASES_FILE = "cases/fuzz.jsonl"


def earlier_findings(folder: Path, suite: Suite) -> list[Case]:
    if not (folder / MANIFEST).exists():
        return []
    earlier = Suite(folder)
    if CASES_FILE not in earlier.digests:
        raise CannotRun(f"{folder} holds {earlier.kind} fixtures: use another folder")
    if _tokenizer_files(earlier) != _tokenizer_files(suite):
        raise CannotRun(f"{folder} holds findings for another tokenizer: use another folder")
    return earlier.cases()


def save(found: list[Case], folder: Path, suite: Suite, encoding: str | None) -> None:
    """`suite` is the one whose answers these follow, and `encoding` the port's name for it."""
    new = {case.id for case in found}
    cases = [*(case for case in earlier_findings(folder, suite) if case.id not in new), *found]
    files = {CASES_FILE: "".join(case.to_line() for case in cases).encode()}
    kind, facts = "fuzz", {}
    if tokenizer := _tokenizer_files(suite):
        kind, facts = suite.kind, {"encoding": encoding, "origin": suite.origin}
    write_folder(folder, with_manifest(files | tokenizer, kind, None, **facts), kind)


def _tokenizer_files(suite: Suite) -> Files:
    return {
        name: suite.read(name) for name in ("tokenizer.json", TOKEN_NAMES) if name in suite.digests
    }
