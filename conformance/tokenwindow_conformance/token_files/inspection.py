"""`inspect`: what a token file holds, as data and as lines to read."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from tokenwindow import InvalidTokenFile, TokenFile, TokenWindowError
from tokenwindow.megatron import Index, find_index

from ..legend import Legend
from ..protocol.messages import Json
from ..terminal import counted
from .megatron_index import index_problems
from .reading import blocks, read_ids
from .token_statistics import Totals, suspicions

FORMAT = 1
SAMPLE = 40


def open_to_inspect(path: Path, width: int | None) -> TokenFile:
    """A bare file that is refused for its looks is read at 2 bytes, and gets a warning instead."""
    try:
        return TokenFile(path, width)
    except InvalidTokenFile:
        with suppress(TokenWindowError):
            return TokenFile(path, width or 2)
        raise


def inspect_file(file: TokenFile, legend: Legend, is_assumed: bool) -> Json:
    totals = Totals(legend)
    for start, ids in blocks(file, len(file)):
        totals.add(start, ids)
    if last := len(file) - totals.last_separator - 1:
        totals.lengths[last] += 1
    sample = read_ids(file, 0, SAMPLE).tolist()
    index = find_index(file.path) if file.layout == "megatron" else None
    warnings = [*suspicions(file, totals), *(index_problems(index) if index else ())]
    return {
        "format": FORMAT,
        "path": str(file.path),
        "layout": file.layout,
        "width": file.width,
        "count": len(file),
        "encoding": legend.name,
        "encoding_assumed": is_assumed,
        "min_id": totals.lowest,
        "max_id": totals.highest,
        "documents": None if legend.end_of_text is None else _documents(totals),
        "sample": {"tokens": sample, "text": legend.decode(sample) if legend else None},
        "warnings": [{"kind": kind, "message": text} for kind, text in warnings],
        "notes": _notes(legend, index),
    }


def _notes(legend: Legend, index: Index | None) -> list[str]:
    notes = []
    if not legend:
        why = legend.why_unknown
        notes.append(f"nothing is decoded, and IDs are not held to a vocabulary: {why}")
    elif legend.end_of_text is None:
        notes.append("documents are not counted: name their separator with --end-of-text")
    if index:
        documents = counted(max(0, len(index.document_ends) - 1), "document")
        notes.append(f"{index.path} lists {counted(len(index.lengths), 'sequence')} in {documents}")
    return notes


def _documents(totals: Totals) -> Json:
    """A document is a run of tokens between separators, on whichever side of it they stand."""
    sizes = sorted(totals.lengths)
    running = np.cumsum([totals.lengths[size] for size in sizes])
    count = int(running[-1]) if sizes else 0
    return {
        "count": count,
        "separator": totals.legend.end_of_text,
        "separators": totals.separators,
        "shortest": min(sizes, default=None),
        "median": sizes[int(np.searchsorted(running, (count + 1) // 2))] if sizes else None,
        "longest": max(sizes, default=None),
    }


def as_lines(facts: Json) -> list[str]:
    rows = {"encoding": facts["encoding"]}
    if facts["encoding_assumed"]:
        rows["encoding"] += " (assumed: --encoding or --tokenizer names another)"
    if facts["count"]:
        rows["IDs"] = f"{facts['min_id']:,} to {facts['max_id']:,}"
    if (documents := facts["documents"]) and documents["count"]:
        rows["documents"] = "{count:,}, with {separators:,} of the separator {separator}".format(
            **documents
        )
        rows["lengths"] = "shortest {shortest:,}, median {median:,}, longest {longest:,}".format(
            **documents
        )
    if facts["count"]:
        rows["first IDs"] = " ".join(map(str, facts["sample"]["tokens"][:12]))
    if facts["sample"]["text"]:
        rows["sample"] = facts["sample"]["text"]
    size = f"{counted(facts['count'], 'token')} of {counted(facts['width'], 'byte')}"
    title = f"{facts['path']}: {size}, layout {facts['layout']}"
    return [title, *(f"  {label:10} {value}" for label, value in rows.items()), *facts["notes"]]
