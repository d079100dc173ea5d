"""A report in words: what matters most first, and what was not checked last."""

import re
from collections.abc import Iterator

from ...recordings.recording import TRAINING
from ...terminal import counted, printable
from ..findings import Finding, Place
from ..laws.mask import MODES
from .examples import row_of
from .report import Report

Line = tuple[str, str]  # the text, and its style
SAMPLE_START, SAMPLE_END = 60, 24  # tokens
LONG_NAME = 40  # characters


def lines(report: Report) -> Iterator[Line]:
    return ((printable(text), style) for text, style in _lines(report))


def _lines(report: Report) -> Iterator[Line]:
    yield title(report), "bold green" if report.ok else "bold red"
    if report.failure:
        yield report.failure, "red"
    for finding in report.findings:
        is_fault = finding.severity == "fault"
        yield "", ""
        head = f"{'FAULT' if is_fault else 'note'} {finding.kind}   {finding.summary}"
        yield head, "red" if is_fault else "yellow"
        yield from ((f"  {line}", "") for line in examples(report, finding))
        advice = {"likely cause": finding.cause, "effect": finding.effect, "fix": finding.fix}
        yield from ((f"  {key}: {text}", "") for key, text in advice.items() if text and is_fault)
    yield "", ""
    yield from ((line, "") for line in _sample(report))
    yield "", ""
    yield from ((line, "") for line in figures(report))
    yield "not checked: " + ("; ".join(report.not_checked) or "nothing"), "dim"


def title(report: Report) -> str:
    facts, faults = report.statistics(), len(report.faults)
    verdict = counted(faults, "fault") if faults else "no fault"
    if notes := len(report.findings) - faults:
        verdict += f" and {counted(notes, 'note')}"
    sizes = [counted(facts["rows"], "row")]
    if facts["ranks"] > 1:
        sizes.append(counted(facts["ranks"], "rank"))
    steps = counted(facts["steps"], "step")
    if facts["validation_steps"]:
        steps += f" and {facts['validation_steps']:,} of validation"
    # A command's options would push the verdict off the line.
    name = report.name[:LONG_NAME] + re.sub(" .*", " …", report.name[LONG_NAME:])
    return f"{name}: {verdict} in {steps} ({', '.join(sizes)})"


def place_name(place: Place) -> str:
    split = "" if place.split == TRAINING else f"{place.split}, "
    return f"{split}rank {place.rank}, step {place.step}, row {place.row}"


def figures(report: Report) -> Iterator[str]:
    facts = report.statistics()
    if text := facts["tokens_with_targets"]:
        mode = f"{MODES[facts['mode']]}, " if facts["mode"] else ""
        seen = "as the loss saw them" if facts["loss_seen"] else "by the batches' own targets"
        yield f"scored: {mode}{min(1, facts['scored'] / text):.0%} of all tokens ({seen})"
    if roles := facts["roles"]:
        shares = [f"{role} {n['scored'] / n['tokens']:.0%}" for role, n in roles.items()]
        yield f"scored of each role: {', '.join(shares)} (turns from {facts['template']})"
    if roles:
        cut = counted(facts["cut_answers"], "answer")
    elif facts["cut_sequences"] is None:
        cut = "not known without an end token"
    else:
        cut = f"{facts['cut_sequences']:,} of {counted(facts['sequences'], 'sequence')}"
    yield f"padding: {facts['padding'] / facts['tokens']:.0%}; cut at the length limit: {cut}"
    if account := report.account:
        size = sum(account.shares.values())
        shares = [f"{n / size:.1%} {what}" for what, n in account.shares.items() if n]
        amount = (
            f"{counted(size, account.unit)} in {counted(max(1, account.documents), 'document')}"
        )
        yield f"source: {amount}: {', '.join(shares)}"


def examples(report: Report, finding: Finding) -> Iterator[str]:
    # Two rows that are the same make one example.
    for place in finding.places[: 2 if finding.kind in ("leak", "repeated") else 1]:
        origin = report.origins.get(place)
        if finding.kind == "shift" and row_of(place) in report.rows:
            yield place_name(place)
            yield from _inputs_and_targets(report, place)
        elif finding.kind == "altered" and origin and origin.row_has:
            yield place_name(place)
            yield f"  row     …{origin.row_has}…"
            yield f"  source  …{origin.source_has}…"
        else:
            yield f"{place_name(place)}   {report.excerpt(place)}"
        if origin:
            yield f"from {origin.name}"
    yield from finding.details


def _inputs_and_targets(report: Report, place: Place) -> Iterator[str]:
    row, legend = report.rows[row_of(place)], report.evidence.known.legend
    start = max(0, min(place.column or 0, len(row.targets) - 6))
    pairs = list(zip(row.tokens[start:], row.targets[start : start + 6], strict=False))
    name = legend.piece if legend else str
    cells = [(name(token), "(none)" if target < 0 else name(target)) for token, target in pairs]
    for side, label in enumerate(("input ", "target")):
        padded = (cell[side].ljust(max(map(len, cell))) for cell in cells)
        yield f"  {label}  {'  '.join(padded)}".rstrip()


def _sample(report: Report) -> Iterator[str]:
    (place, row), legend = next(iter(report.rows.items())), report.evidence.known.legend
    origin = report.origins.get(place)
    where = place_name(place) + (f", from {origin.name}" if origin else "")
    yield f"what the model is given, with scored tokens in [brackets] ({where}):"
    text = [at for at, is_padding in enumerate(row.is_padding) if not is_padding] or [0]
    if len(text) <= SAMPLE_START + 2 * SAMPLE_END:
        yield f"  {row.text(legend, 0, len(row.tokens))}"
        return
    middle = text[SAMPLE_START]
    # A long prompt is skipped, so that the place where scoring starts is seen.
    starts = row.scored.index(True) if True in row.scored else 0
    stretches = [(0, middle), (text[-SAMPLE_END], len(row.tokens))]
    if middle - 8 < starts < text[-SAMPLE_END] + 8:
        stretches[:1] = [(0, text[SAMPLE_END]), (starts - 12, min(starts + 24, text[-SAMPLE_END]))]
    for start, stop in stretches:
        yield f"  {row.text(legend, start, stop)}"
