"""`tokenwindow emit`: the reference answers every case, and the answers become the fixtures."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from pathlib import Path

import tokenwindow_reference as reference

from ..cases import (
    EDITION_2,
    LAST,
    PLAIN,
    corners,
    every_token,
    everyday,
    own_texts,
    setting_sizes,
    sizes,
    texts,
)
from ..errors import Absent, CannotRun
from ..fixtures import third_party
from ..fixtures.case import Case
from ..fixtures.derived import ANSWER, digest
from ..fixtures.placeholders import Placeholders, folded, folded_throughout
from ..fixtures.read import BUNDLED, Suite
from ..fixtures.users_texts import read_texts
from ..fixtures.write import Files, with_manifest
from ..ports.python_calls import answer
from ..protocol.messages import Json, to_json
from ..protocol.schema import schema

MAX_UNPINNED = 600  # bytes of result, past which a case that allows it stores only a digest


class Emitter:
    def __init__(self, files: Files, bundled: bool) -> None:
        self.files = files
        self.unverified: dict[str, str] = {}  # a kept case's ID, and the reason
        self._bundled = bundled
        self._expanded = Placeholders(files.__getitem__, golden=bundled).expanded

    def add_tokens(self, name: str, encoding: str) -> list[int]:
        def encoded() -> list[int]:
            return reference.Tokenizer(encoding).encode(self._expanded({"$text": name}))

        return list(self._expanded(self.add_ids(name, encoding, encoded)))

    def add_ids(self, name: str, encoding: str, find: Callable[[], list[int]]) -> Json:
        """Stores the IDs, or keeps the committed ones if a file is absent. Gives a placeholder."""
        path = f"tokens/{name}.{encoding}.json"
        try:
            third_party.require_vocabulary(encoding)
            self.files[path] = (to_json(find()) + "\n").encode()
        except Absent:
            if not self._bundled:
                raise
            self.files[path] = Suite().read(path)
        return {"$tokens": f"{name}.{encoding}"}

    def add_cases(self, group: str, cases: Iterable[Case]) -> None:
        path = f"cases/{group}.jsonl"
        self.files[path] = "".join(self._answered(case, path).to_line() for case in cases).encode()

    def _answered(self, case: Case, path: str) -> Case:
        try:
            third_party.require_vocabulary(case.encoding)
            if "result" in case.expected:  # it follows from the vocabulary alone
                return case
            args = self._expanded(case.args)
        except Absent as absent:
            self.unverified[case.id] = str(absent)
            return replace(case, expected=_committed_answer(case, path, absent))

        expected = answer(reference, case.op, args)
        if ANSWER in case.expected:
            short = folded_throughout(expected)
            if len(to_json(short)) > MAX_UNPINNED:
                short = {"result": {ANSWER: digest(expected["result"])}}
            return replace(case, expected=short)
        # A case may offer placeholders for its result. Each is used only where it says the same.
        for key, offered in case.expected.items():
            if expected.get("result", {}).get(key) == self._expanded(offered):
                expected["result"][key] = offered
        if "result" in expected and "$repeat" in to_json(case.args):
            expected["result"] = {key: folded(value) for key, value in expected["result"].items()}
        return replace(case, expected=expected)


def golden_fixtures() -> Emitter:
    third_party.verify_present_files()
    files = {f"tables/{p.name}": p.read_bytes() for p in sorted(BUNDLED.glob("tables/*"))}
    files |= {f"texts/{name}.txt": data for name, data in own_texts.contents().items()}
    files["protocol.schema.json"] = (json.dumps(schema(), indent=1) + "\n").encode()
    emitter = Emitter(files, bundled=True)
    with_placeholders = {
        "texts": lambda: texts.cases(emitter.add_tokens),
        "everyday": lambda: everyday.cases(emitter.add_tokens),
        "every-token": lambda: every_token.cases(emitter.add_ids),
        "sizes": sizes.cases,
        "setting-sizes": setting_sizes.cases,
        "corners": corners.cases,
    }
    for group, cases in (PLAIN | with_placeholders | EDITION_2 | LAST).items():
        emitter.add_cases(group, cases())
    listed = {name: asdict(download) for name, download in third_party.TEXTS.items()}
    emitter.files = with_manifest(files, "golden", third_party=listed)
    return emitter


def text_fixtures(
    paths: Iterable[Path], encoding: str, settings: list[texts.Setting], batch_size: int, seed: int
) -> Emitter:
    emitter = Emitter({}, bundled=False)
    cases: list[Case] = []
    for text in read_texts(paths):
        name = text.name
        emitter.files[f"texts/{name}.txt"] = text.data
        count = len(emitter.add_tokens(name, encoding))
        cases += texts.file_cases(name, encoding)
        chosen = texts.with_edges(settings, count)
        cases += texts.window_cases(name, encoding, count, chosen, batch_size, seed)
    emitter.add_cases("texts", cases)
    emitter.files = with_manifest(emitter.files, "texts")
    return emitter


def _committed_answer(case: Case, path: str, absent: Absent) -> dict[str, object]:
    start = to_json({"id": case.id})[:-1].encode() + b","
    for line in Suite().read(path).splitlines():
        if line.startswith(start):
            committed = Case.from_fields(json.loads(line))
            if to_json([committed.op, committed.args]) == to_json([case.op, case.args]):
                return committed.expected
    raise CannotRun(f"{case.id} is new or changed, and {absent}")
