"""From a recording to a report: every law in turn, and then the examples."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import CannotRun
from ..recordings.recording import TRAINING, VALIDATION, Recording
from ..terminal import counted
from .evidence import Evidence
from .findings import KINDS, Finding
from .known_tokens import NO_TOKENIZER, KnownTokens, tokens_of_the_run
from .laws import (
    boundary,
    ends,
    leak,
    mask,
    nothing_scored,
    padding,
    runs,
    shift,
    starts,
    vocabulary,
)
from .laws import source as source_laws
from .report.examples import shown_rows
from .report.report import Report
from .rows import Rows
from .source.coverage import Account
from .source.stream import Source
from .source.tracing import Tracing
from .templates import headed_template


@dataclass(frozen=True)
class Options:
    known: KnownTokens = NO_TOKENIZER  # by default, those of the run's own tokenizer
    source: Any = None
    field: str | None = None
    scored: str | None = None
    model_shifts: bool | None = None
    allow: Collection[str] = ()
    rows_to_browse: int = 0

    def __post_init__(self) -> None:
        if self.scored not in (None, *mask.MODES):
            raise CannotRun(f"scored must be one of {', '.join(mask.MODES)}, not {self.scored!r}")
        if unknown := [kind for kind in self.allow if kind not in KINDS]:
            raise CannotRun(f"{unknown[0]!r} is no kind of finding; they are {', '.join(KINDS)}")


def audit(recording: Recording, options: Options) -> Report:
    known = options.known
    if known is NO_TOKENIZER:
        known = tokens_of_the_run(recording.tokenizer)
    evidence = Evidence(recording, known, options.model_shifts)
    source = None if options.source is None else Source(options.source, options.field, evidence)
    for layout in source.layouts.learned.values() if source else ():
        user, assistant = layout.before("instruction"), layout.before("output")
        if user.strip() and assistant.strip():
            evidence.try_template(headed_template(user, assistant, known))
    for rows in evidence.rows("checking the rows"):
        _observe(rows, evidence)

    findings = list(_of_rows(evidence, options))
    findings += runs.findings(recording)
    account = None
    if source:
        account, traced = _of_source(source, evidence)
        findings += traced
    findings = [
        _allowed(finding) if finding.kind in options.allow else finding for finding in findings
    ]
    findings.sort(key=lambda finding: (finding.severity != "fault", KINDS.index(finding.kind)))
    not_checked = [*_not_checked(evidence, options), *evidence.not_checked]
    return Report(
        recording.name,
        findings,
        [*not_checked, *recording.not_checked, *runs.not_checked(recording)],
        evidence,
        account,
        *shown_rows(findings, evidence, source, options.rows_to_browse),
    )


def _observe(rows: Rows, evidence: Evidence) -> None:
    totals = evidence.totals
    totals.update(
        rows=len(rows.inputs),
        sequences=len(rows.bounds),
        tokens=rows.inputs.size,
        text=int(np.count_nonzero(rows.is_text)),
    )
    for law in (vocabulary, starts):
        law.observe(rows, evidence)
    if rows.block.form == "inputs":
        totals["rows without targets"] += len(rows.inputs)
        return
    totals["scored"] += int(np.count_nonzero(rows.scored))
    totals["text with targets"] += int(np.count_nonzero(rows.is_text))
    for law in (shift, nothing_scored, padding, boundary):
        law.observe(rows, evidence)
    for sequence in rows.sequences:
        if sequence.scored is None:
            continue
        if messages := evidence.messages(sequence):
            totals["with turns"] += 1
            mask.observe_conversations(sequence, sequence.scored, messages, evidence)
            ends.observe_answers(sequence, sequence.scored, messages, evidence)
        elif not (evidence.template and sequence.is_cut):  # not a window inside one long message
            mask.observe_document(sequence, sequence.scored, evidence)
            if evidence.known.ends:
                ends.observe_document(sequence, sequence.scored, evidence)


def _of_rows(evidence: Evidence, options: Options) -> Iterator[Finding]:
    for law in (shift, vocabulary, nothing_scored, ends, padding, starts, boundary, leak):
        yield from law.findings(evidence)
    yield from mask.findings(evidence, options.scored)


def _of_source(source: Source, evidence: Evidence) -> tuple[Account, list[Finding]]:
    tracing = Tracing(source, evidence)
    if elsewhere := tracing.elsewhere.count:
        sequences = counted(elsewhere, "sequence")
        evidence.not_checked.append(f"the text of {sequences} outside training (not in the source)")
    account = tracing.coverage.account(tracing.documents, source.alphabet, tracing.longest)
    return account, [
        *source_laws.altered(tracing, source),
        *source_laws.boundary(tracing),
        *source_laws.lost(tracing, account, source, evidence),
    ]


def _allowed(finding: Finding) -> Finding:
    if finding.severity == "note":
        return finding
    return replace(finding, severity="note", summary=f"{finding.summary} (allowed)")


def _not_checked(evidence: Evidence, options: Options) -> Iterator[str]:
    known, totals = evidence.known, evidence.totals
    if bare := totals["rows without targets"]:
        which = "the batches" if bare == totals["rows"] else counted(bare, "row")
        yield f"targets and what is scored (there are only input_ids in {which})"
    if evidence.seen["wrong target"]:
        yield "masks, padding and end tokens in the rows whose targets are wrong"
    if not known.legend:
        what = "turns" if known.ends else "start and end tokens, turns"
        what += "" if evidence.recording.embedding_size else " and the vocabulary"
        yield f"{what} ({known.why_no_tokenizer})"
    elif not known.ends:
        yield "end tokens (the tokenizer names none)"
    if known.legend and not evidence.template:
        if known.chat and not evidence.chat_template:
            yield "turns (they were not found in the chat template)"
        elif known.chat or known.why_no_chat:
            yield f"turns ({known.why_no_chat or 'not found in the rows'})"
        elif options.scored or evidence.seen["something masked"]:
            yield "where scoring starts and stops (no turns were found)"
    if options.source is None:
        yield "lost or altered text (needs --source)"
    if not {TRAINING, VALIDATION} <= evidence.splits:
        yield "leaks (needs --validation)" if TRAINING in evidence.splits else "training rows"
