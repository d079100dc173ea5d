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
from .counting import counting_findings, lost_between_shares
from .result import Laws
from .text import DOCUMENTS, LENGTH, MARKED, marker_findings, text_findings, tokenizer

SECONDS = 90  # worker processes may have to import PyTorch again
END_OF_TEXT = 50256
_RUN = "a run on its own defaults"
_NO_WORKERS = "it never calls get_worker_info, so with several workers each would give every row"
_LABELS_FIX = (
    "give labels that line up with input_ids, and add --convention huggingface; "
    "or, if your model does not shift them, add --arg labels=shifted"
)


def laws_of_windows(run: Run, connection: Connection) -> Laws:
    laws = Laws()
    plan = _ask(laws, connection, _RUN, "plan", {}) or {"faults": [], "runs": [], "misfit": []}
    done: dict[str, bool] = {}
    for settings in plan["runs"]:
        work = _RUN if settings["ranks"] == 1 else "a run as two ranks"
        if driven := _ask(laws, connection, work, "drive", settings):
            # Later runs differ only in what counting sees.
            had = _audit(laws, driven, is_traced=not (done or plan["misfit"]))
            done = {work: had[work] or done.get(work, False) for work in had} or done
        if laws.faults or (not driven and settings["ranks"] == 1):
            break
    laws.findings += [
        Finding(**{"severity": "fault", "count": 1} | fault) for fault in plan["faults"]
    ]
    # Several laws may tell of one fault, and the last knows the most.
    laws.findings = list({(each.kind, each.severity): each for each in laws.findings}.values())
    laws.held_to += [work for work in done if done[work]]
    laws.not_run += [work for work in done if not done[work]]
    if unvaried := plan.get("unvaried"):
        laws.not_run.append(f"other values of {', '.join(unvaried)} (--arg NAME=VALUE sets one)")
    if plan["misfit"]:
        if all(fault.kind == "error" for fault in laws.faults):  # our data may not have suited it
            raise CannotRun(*plan["misfit"])
        return laws
    sizes = {"max_length": LENGTH, "stride": LENGTH}
    cut = _ask(laws, connection, "a real text", "cut", {"texts": DOCUMENTS, **sizes})
    if cut and cut["takes"] == "text":
        laws.held_to.append("a real text through GPT-2's tokenizer")
        laws.findings += text_findings(cut)
        # Code may rightly refuse a marker, so an error is no finding.
        if marked := _ask(Laws(), connection, "a marker", "cut", {"texts": [MARKED], **sizes}):
            laws.findings += marker_findings(marked)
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


def _audit(laws: Laws, driven: Json, is_traced: bool) -> dict[str, bool]:
    """Adds to the findings, and says what the run had."""
    recording, held_out = open_recording(Path(driven["folder"])), driven["validation"]

    def validation() -> Iterator[Batch]:
        for step, row in enumerate(zip(*held_out.values(), strict=False)):
            fields = batch_fields(dict(zip(held_out, row, strict=True)))
            yield Batch(fields, step, split=VALIDATION)

    whole = replace(recording, batches=lambda: chain(recording.batches(), validation()))
    separators = driven["separators"]
    source = [np.array([*separators[0], *ids, *separators[1]]) for ids in driven["documents"]]
    end = next(chain(*reversed(separators)), END_OF_TEXT)
    try:
        known = KnownTokens(special=frozenset({end}), ends=frozenset({end}))
        report = audit(whole, Options(known, source if is_traced else None))
    except CannotRun as error:
        laws.findings.append(Finding("error", "fault", 1, f"its validation rows: {error}"))
        return {}
    workers = recording.facts["loader"][0][1]["workers"]
    few = lost_between_shares(driven, recording.ranks * max(1, workers))
    for finding in report.findings:
        if finding.kind == "lost" and finding.count <= few:
            continue  # counting tells what those are
        if _is_beyond_the_evidence(finding, driven):
            finding = replace(finding, severity="note")
        elif finding.severity == "fault":
            fix = _LABELS_FIX if finding.kind == "shift" and "labels" in held_out else finding.fix
            finding = replace(finding, details=tuple(examples(report, finding)), fix=fix)
        else:
            continue  # audit's notes are about our data, such as its tail
        laws.findings.append(finding)
    if driven["windows"] and all(fault.kind == "lost" for fault in laws.faults):
        laws.findings += counting_findings(recording, driven)
    if driven["ignores_workers"]:
        laws.findings.append(Finding("repeated", "note", 1, _NO_WORKERS))

    return {
        "batches of several rows": True,
        "a second epoch": 1 in recording.whole_epochs,
        "worker processes": workers > 0,
        "two ranks": recording.ranks > 1,
        "resuming": bool(recording.facts.get("restore")),
        "several documents": len(source) > 1,
        "validation": bool(held_out["input_ids"]),
    }


def _is_beyond_the_evidence(finding: Finding, driven: Json) -> bool:
    return {
        "boundary": driven["may_be_separated"],
        "lost": driven["is_random"],
        # A dataset's batch size is not its own, and a real folder has a file for each rank.
        "uneven-ranks": (driven["is_dataset"] and finding.count == 1) or driven["is_one_file"],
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
                laws.stories[case.id.split("/")[1]] = (
                    len(rows["inputs"]),
                    sizes["max_length"],
                    sizes["stride"],
                )
