"""`tokenwindow emit`: the reference answers every case, and the answers become the fixtures."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from pathlib import Path
from unittest.mock import patch

import tokenwindow_reference as reference

from ..cases import (
    audit,
    batches,
    decode,
    encode,
    encodings,
    every_token,
    instructions,
    long_inputs,
    own_texts,
    pack,
    read,
    resume,
    rows,
    sampling,
    sequences,
    split,
    texts,
    token_files,
    unicode,
    vocabulary,
    windows,
)
from ..cases.generated import GENERATORS, Questions
from ..errors import Absent, CannotRun
from ..faults.plant import _remembering
from ..fixtures import third_party
from ..fixtures.case import Case
from ..fixtures.derived import ANSWER, digest
from ..fixtures.placeholders import Placeholders
from ..fixtures.read import BUNDLED, Suite
from ..fixtures.stored import PLACEHOLDER
from ..fixtures.users_texts import read_texts
from ..fixtures.write import Files, with_manifest
from ..ports.python_calls import answer
from ..protocol.messages import Json, to_json
from ..protocol.operations import OPERATIONS
from ..protocol.schema import schema
from .folding import folded
from .versions import DIGESTS

MAX_UNPINNED = 160  # bytes of result, past which a case that allows it stores only a digest
# A file of cases each. These hold no placeholders, so any test framework can read them as they are.
PLAIN = {
    module.__name__.rpartition(".")[2]: module.cases
    for module in (
        read,
        encode,
        unicode,
        vocabulary,
        decode,
        windows,
        batches,
        sequences,
        split,
        audit,
        instructions,
        pack,
        rows,
        sampling,
        resume,
    )
}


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

    def add_generated(self, group: str, generators: list[Questions]) -> None:
        path, lines = f"cases/{group}.jsonl", []
        for questions in generators:
            try:
                lines += [
                    replace(
                        case, args=folded(case.args), expected=_shortened(case.expected)
                    ).to_line()
                    for case in GENERATORS[group](questions)
                ]
            except Absent as absent:
                committed = Suite().read(path).decode().splitlines(keepends=True)
                for fields, line in zip(map(json.loads, committed), committed, strict=True):
                    if fields["op"] == questions.op:
                        self.unverified[fields["id"]] = str(absent)
                        lines.append(line)
        self.files[path] = "".join(lines).encode()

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
            return replace(case, expected=_shortened(expected))
        # A case may offer placeholders for its result. Each is used only where it says the same.
        for key, offered in case.expected.items():
            if expected.get("result", {}).get(key) == self._expanded(offered):
                expected["result"][key] = offered
        is_long = PLACEHOLDER in to_json(case.args) and PLACEHOLDER not in to_json(expected)
        if self._bundled and is_long:
            expected = _shortened(expected)
        return replace(case, expected=expected)


def golden_fixtures() -> Emitter:
    third_party.verify_present_files()
    files = {f"tables/{p.name}": p.read_bytes() for p in sorted(BUNDLED.glob("tables/*"))}
    files |= {f"texts/{name}.txt": data for name, data in own_texts.contents().items()}
    files["protocol.schema.json"] = (json.dumps(schema(), indent=1) + "\n").encode()
    emitter = Emitter(files, bundled=True)
    named = PLAIN | {
        "token-files": token_files.cases,
        "texts": lambda: texts.cases(emitter.add_tokens),
        "encodings": encodings.cases,
        "every-token": lambda: every_token.cases(emitter.add_ids),
    }
    generators = [Questions(op) for op in OPERATIONS]
    # The reference has no cache, and the cases hold the same pieces many times over.
    with patch.object(reference.tokenizer, "merge", _remembering(reference.merge.merge)):
        for group, cases in named.items():
            emitter.add_cases(group, cases())
        for group in GENERATORS:
            if group == "again":  # a port that is too slow for these has answered nearly all else
                emitter.add_cases("long", long_inputs.cases())
            emitter.add_generated(group, generators)
    listed = {name: asdict(download) for name, download in third_party.TEXTS.items()}
    emitter.files = with_manifest(files, "golden", max(DIGESTS), third_party=listed)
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


def _shortened(expected: Json) -> Json:
    """The answer as it is, or folded, or else as its digest."""
    if "error" in expected or (length := len(to_json(expected))) <= MAX_UNPINNED:
        return expected
    if length < 100 * MAX_UNPINNED and len(to_json(short := folded(expected))) <= MAX_UNPINNED:
        return dict(short)
    return {"result": {ANSWER: digest(expected["result"])}}
