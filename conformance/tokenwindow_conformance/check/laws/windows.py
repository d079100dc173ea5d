"""Code that cuts windows, run as a trainer would run it and held to audit's laws."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from ...audit.auditor import Options, audit
from ...audit.findings import Finding
from ...audit.known_tokens import KnownTokens
from ...audit.report.screen import examples
from ...errors import CannotRun
from ...ports.connection import Connection
from ...ports.replies import Breakdown
from ...protocol.messages import RAISED, UNREADABLE, Json
from ...recordings.reading import batch_fields, open_recording
from ...recordings.recording import VALIDATION, Batch
from ..run import Run
from .result import Laws
from .text import DOCUMENTS, LENGTH, text_findings, tokenizer

SECONDS = 90  # worker processes may have to import PyTorch again
END_OF_TEXT = 50256
_LABELS_FIX = (
    "give labels that line up with input_ids, and add --convention huggingface; "
    "or, if your model does not shift them, add --arg labels=shifted"
)


def laws_of_windows(run: Run, connection: Connection) -> Laws:
    laws = Laws()
    if driven := _ask(laws, connection, "a run on its own defaults", "drive", {}):
        _audit(laws, driven)
    sizes = {"max_length": LENGTH, "stride": LENGTH}
    cut = _ask(laws, connection, "a real text", "cut", {"texts": DOCUMENTS, **sizes})
    if cut and cut["takes"] == "text":
        laws.held_to.append("a real text through GPT-2's tokenizer")
        laws.findings += text_findings(cut)
    elif cut:
        reason = "it takes IDs" if cut["takes"] == "ids" else "it has a vocabulary of its own"
        laws.not_run.append(f"a real text ({reason})")
    if cut and cut["takes"] != "characters" and not laws.faults and not run.failures:
        _count_stories(laws, run, connection, takes_text=cut["takes"] == "text")
    return laws


def _ask(laws: Laws, connection: Connection, work: str, op: str, args: Json) -> Json | None:
    try:
        answer, message = connection.ask(op, args, timeout=SECONDS)
    except Breakdown as error:
        answer, message = {}, str(error)
    if answer.get("error") in (RAISED, UNREADABLE):
        summary = f"{work} broke off: {message}"
        laws.findings.append(Finding("error", "fault", 1, summary, effect="training would stop"))
    elif "result" not in answer:
        laws.not_run.append(f"{work} ({message})")
    return answer.get("result")


def _audit(laws: Laws, driven: Json) -> None:
    recording = open_recording(Path(driven["folder"]))
    training, held_out = recording.batches, driven["validation"]

    def validation() -> Iterator[Batch]:
        for step, row in enumerate(zip(*held_out.values(), strict=False)):
            fields = batch_fields(dict(zip(held_out, row, strict=True)))
            yield Batch(fields, step, split=VALIDATION)

    recording = replace(recording, batches=lambda: chain(training(), validation()))
    separators = driven["separators"]
    source = [np.array([*separators[0], *ids, *separators[1]]) for ids in driven["documents"]]
    end = next(chain(*reversed(separators)), END_OF_TEXT)
    try:
        report = audit(recording, Options(KnownTokens(ends=frozenset({end})), source))
    except CannotRun as error:
        laws.findings.append(Finding("error", "fault", 1, f"its validation rows: {error}"))
        return
    for finding in report.findings:
        if _is_beyond_the_evidence(finding, driven):
            finding = replace(finding, severity="note")
        elif finding.severity == "fault":
            fix = _LABELS_FIX if finding.kind == "shift" and "labels" in held_out else finding.fix
            finding = replace(finding, details=tuple(examples(report, finding)), fix=fix)
        else:
            continue  # audit's notes are about our data, such as its tail
        laws.findings.append(finding)

    settings = dict(recording.facts["loader"][0][1])
    done = {
        "batches of several rows": True,
        "a second epoch": 1 in recording.whole_epochs,
        "worker processes": settings["workers"] > 0,
        "two ranks": recording.ranks > 1,
        "resuming": bool(recording.facts.get("restore")),
        "several documents": len(source) > 1,
        "validation": bool(held_out["input_ids"]),
    }
    laws.held_to += [work for work in done if done[work]]
    laws.not_run += [work for work in done if not done[work]]


def _is_beyond_the_evidence(finding: Finding, driven: Json) -> bool:
    return {
        "boundary": driven["may_be_separated"],
        "lost": driven["is_random"],
        "uneven-ranks": driven["is_dataset"]
        and finding.count == 1,  # the batch size is not its own
    }.get(finding.kind, False) and finding.severity == "fault"


def _count_stories(laws: Laws, run: Run, connection: Connection, takes_text: bool) -> None:
    """The cases gave it a story's IDs. Code that takes text must give its count from the text."""
    for outcome in run.outcomes:
        case = outcome.case
        if case.headline == "windows" and (rows := (outcome.got or {}).get("result")):
            sizes = {key: case.args[key] for key in ("max_length", "stride")}
            if takes_text:
                texts = [tokenizer().decode(case.args["tokens"])]
                rows = _ask(Laws(), connection, "a story", "cut", {"texts": texts, **sizes})
            if rows and rows.get("is_whole", True):
                laws.stories[case.id.split("/")[1]] = len(rows["inputs"]), *sizes.values()
