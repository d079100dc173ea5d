"""`inspect`: what a token file holds, as data and as lines to read."""

import numpy as np

from tokenwindow import TokenFile

from ..protocol.messages import Json
from ..terminal import counted
from .reading import Legend, blocks, read_ids
from .token_statistics import Census, suspicions

FORMAT = 1
SAMPLE = 40


def inspect_file(file: TokenFile, legend: Legend) -> Json:
    census = Census(legend)
    for start, ids in blocks(file, len(file)):
        census.add(start, ids)
    if last := len(file) - census.last_separator - 1:
        census.lengths[last] += 1
    sample = read_ids(file, 0, SAMPLE).tolist()
    return {
        "format": FORMAT,
        "path": str(file.path),
        "layout": file.layout,
        "width": file.width,
        "count": len(file),
        "encoding": legend.encoding,
        "encoding_assumed": legend.assumed,
        "min_id": census.lowest,
        "max_id": census.highest,
        "documents": None if legend.end_of_text is None else _documents(census),
        "sample": {"tokens": sample, "text": legend.decode(sample)},
        "warnings": [{"kind": kind, "message": text} for kind, text in suspicions(file, census)],
        "notes": list(legend.notes),
    }


def _documents(census: Census) -> Json:
    """A document is a run of tokens between separators, on whichever side of it they stand."""
    sizes = sorted(census.lengths)
    totals = np.cumsum([census.lengths[size] for size in sizes])
    count = int(totals[-1]) if sizes else 0
    return {
        "count": count,
        "separator": census.legend.end_of_text,
        "separators": census.separators,
        "shortest": min(sizes, default=None),
        "median": sizes[int(np.searchsorted(totals, (count + 1) // 2))] if sizes else None,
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
