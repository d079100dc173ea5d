"""`emit --check` of a folder from before manifests named their suite.

Its bytes cannot be today's, so it is current if it is untouched and its answers still hold.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import CannotRun
from ..fixtures.read import MANIFEST, Suite
from ..fixtures.write import Files
from ..protocol.messages import Json, same

SOURCE = ("kind", "encoding", "convention", "source")  # the manifest's keys on what was asked


def untouched_older_suite(folder: Path) -> Suite | None:
    with suppress(CannotRun):
        suite = Suite(folder)
        if "suite" not in _manifest(folder):
            suite.cases(ops=())  # which holds every file to its digest
            return suite
    return None


def has_the_same_answers(older: Suite, files: Files) -> bool:
    was, now = _manifest(older.folder), json.loads(files[MANIFEST])
    if any(was.get(key) != now.get(key) for key in SOURCE) or _texts(was) != _texts(now):
        return False
    stored, emitted = _cases(older.digests, older.read), _cases(files, files.__getitem__)
    if "source" in was:  # the same tokenizer.json, of which more is asked now
        asked_alike = [n for n in stored if same(stored[n]["args"], emitted.get(n, {}).get("args"))]
        return all(same(stored[name], emitted[name]) for name in asked_alike)
    # Of a long text, other single windows may be sampled.
    unmatched = [(stored | emitted)[name] for name in stored.keys() ^ emitted.keys()]
    shared = stored.keys() & emitted.keys()
    return all(case["op"] == "window" for case in unmatched) and all(
        same(stored[name], emitted[name]) for name in shared
    )


def _manifest(folder: Path) -> Json:
    return dict(json.loads((folder / MANIFEST).read_text(encoding="utf-8-sig")))


def _texts(manifest: Json) -> Json:
    return {n: d for n, d in manifest["files"].items() if n.startswith(("texts/", "tokens/"))}


def _cases(names: Iterable[str], read: Callable[[str], bytes]) -> dict[str, Json]:
    lines = (
        line for name in names if name.startswith("cases/") for line in read(name).splitlines()
    )
    return {
        case["id"]: {key: case.get(key) for key in ("op", "args", "result", "error")}
        for case in map(json.loads, lines)
    }
