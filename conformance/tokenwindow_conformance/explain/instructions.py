"""The figures and rows that explain a file of entries. They are also its JSON."""

from tokenwindow import collate, format_entry

from ..differences import common_start
from ..protocol.messages import Json
from ..terminal import counted
from .entries import listed
from .facts import no_full_batch, row
from .pieces import IGNORED
from .sentences import sentence
from .subject import Subject

ROWS_SHOWN = 16


def of_instructions(
    subject: Subject, max_length: int | None, batch_size: int, mask_prompt: bool
) -> Json:
    cutter, count = subject.cutter, len(subject.entries)
    pad_id, lengths = cutter.end_of_text(), subject.lengths
    items = [cutter.encode_entry(text) for text in subject.documents[:batch_size]]
    inputs, targets = collate(items, pad_id, IGNORED, max_length)
    first_scored = [0] * len(items)
    if mask_prompt:
        for at, (entry, item) in enumerate(zip(subject.entries, items, strict=False)):
            # I7: a token that spans the start of the response is scored.
            prompt = cutter.encode_entry(format_entry(entry | {"output": ""}, subject.template))
            first_scored[at] = max(0, common_start(prompt, item) - 1)
            targets[at, : first_scored[at]] = IGNORED

    warnings = no_full_batch(count, "entry", batch_size)
    if cut := sum(length > max_length for length in lengths) if max_length else 0:
        warnings.append(f"max_length cuts the end off {counted(cut, 'entry')}.")
    if unscored := int((targets == IGNORED).all(axis=1).sum()):
        warnings.append(sentence("unscored", rows=unscored))
    if subject.ignored_keys:
        warnings.append(_ignored(subject.ignored_keys))
    shown = zip(inputs[:ROWS_SHOWN].tolist(), targets[:ROWS_SHOWN].tolist(), strict=True)
    return {
        "kind": "instructions",
        "encoding": cutter.name,
        "max_length": max_length,
        "batch_size": batch_size,
        "entries": count,
        "ignored_keys": subject.ignored_keys,
        "tokens": sum(lengths),
        "shortest": min(lengths),
        "longest": max(lengths),
        "batches": count // batch_size,
        "dropped_entries": count % batch_size,
        "template": subject.documents[0],
        "template_name": subject.template,
        "mask_prompt": mask_prompt,
        "pad_id": pad_id,
        "ignore_index": IGNORED,
        "lengths": lengths[:batch_size],
        "first_scored": first_scored,
        "width": inputs.shape[1],
        "masked_targets": int((targets == IGNORED).sum()),
        "rows": [row(*pair, cutter) for pair in shown],
        "warnings": warnings,
    }


def reasons(facts: Json) -> dict[str, str]:
    """The sentence that goes with each figure."""
    rows = len(facts["lengths"])
    ended = sum(length <= facts["width"] for length in facts["lengths"])
    values = facts | {
        "size": facts["batch_size"],
        "dropped": facts["dropped_entries"],
        "masked": facts["masked_targets"],
        "cells": rows * facts["width"],
        "pad_id": str(facts["pad_id"]),
        "cut": rows - ended,
        "rows": rows,
    }
    names = ("entries", "entry_tokens", "entry_batches", "left_over", "padding")
    masking = (
        "loss",
        "all_end" if ended == rows else "some_end" if ended else "none_end",
        "prompt_masked" if facts["mask_prompt"] else "prompt_scored",
        "masked",
    )
    said = {name: sentence(name, **values) for name in names}
    return said | {"masking": " ".join(sentence(name, **values) for name in masking)}


def row_account(facts: Json, row: int) -> str:
    """What is masked in one row of the first batch."""
    length, first, width = facts["lengths"][row], facts["first_scored"][row], facts["width"]
    tokens = counted(length, "token") + (f", cut to {width:,}" if length > width else "")
    if first >= width:
        return f"{tokens}: only the prompt is left, so nothing is scored"
    if length < width:
        end = f"masking starts at column {length:,}, and covers {counted(width - length, 'target')}"
        return f"{tokens}: " + (f"scoring starts at column {first:,}; {end}" if first else end)
    end = "the end is lost, and" if length > width else "it fills the row, so"
    if first:
        return f"{tokens}: {end} everything from column {first:,} is scored"
    return f"{tokens}: {end} nothing is masked"


def stretch_starts(facts: Json, row: int) -> list[int]:
    """The columns to show a row from: just before its response, if that matters, and its end."""
    first, end = facts["first_scored"][row], min(facts["lengths"][row], facts["width"])
    before_end = max(0, end - 2)
    if not 0 < first < end:
        return [before_end]
    # Each stretch is three columns wide, and the second never repeats the first.
    return [start for start in (first - 1, max(before_end, first + 2)) if start < facts["width"]]


def _ignored(keys: list[str]) -> str:
    return (
        f"These keys were ignored, so their text is in no row: {listed(keys)}. "
        "To use one, name its field, as in --key input=context."
    )
