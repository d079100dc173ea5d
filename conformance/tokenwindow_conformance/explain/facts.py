"""The figures and rows of a text's explanation. They are also its JSON."""

from dataclasses import asdict
from itertools import islice

from tokenwindow import Windows, account

from ..protocol.messages import Json
from ..terminal import counted
from .cutters import Cutter
from .pieces import piece
from .sentences import sentence
from .subject import Sizes, Subject

FORMAT = 1
WINDOWS_SHOWN = 2
CONTEXTS_SHOWN = 4


def counts(tokens: int, sizes: Sizes) -> dict[str, int]:
    """Rule A4 with drop_last, and also for a text that is too short."""
    if tokens > sizes.max_length:
        return asdict(account(tokens, **asdict(sizes), drop_last=True))
    nothing = dict.fromkeys(("windows", "batches", "dropped_windows"), 0)
    return nothing | {"unused_tokens": tokens, "skipped_tokens": 0, "repeated_tokens": 0}


def of_text(subject: Subject, sizes: Sizes) -> Json:
    tokens, cutter, file = subject.tokens, subject.cutter, subject.token_file
    figures = counts(len(tokens), sizes)
    rows = []
    if figures["windows"]:
        first = islice(Windows(tokens, sizes.max_length, sizes.stride), WINDOWS_SHOWN)
        rows = [row(inputs.tolist(), targets.tolist(), cutter) for inputs, targets in first]
    return {
        "kind": "text",
        "encoding": cutter.name,
        **asdict(sizes),
        "characters": None if subject.text is None else len(subject.text),
        **({} if file is None else {"token_file": {"layout": file.layout, "width": file.width}}),
        "tokens": len(tokens),
        **figures,
        "rows": rows,
        "contexts": _contexts(rows[0], cutter) if rows else [],
        "warnings": subject.warnings + _warnings(len(tokens), figures["windows"], sizes),
    }


def row(inputs: list[int], targets: list[int], cutter: Cutter) -> Json:
    return {
        "input": inputs,
        "target": targets,
        "input_pieces": [piece(token, cutter) for token in inputs],
        "target_pieces": [piece(token, cutter) for token in targets],
    }


def no_full_batch(count: int, noun: str, batch_size: int) -> list[str]:
    everything = f"the only {noun}" if count == 1 else f"all {counted(count, noun)}"
    return [sentence("no_full_batch", all=everything)] if count < batch_size else []


def _contexts(first: Json, cutter: Cutter) -> list[Json]:
    return [
        {
            "tokens": first["input"][:end],
            "target": target,
            "text": cutter.legend.decode(first["input"][:end]),
            "target_text": cutter.legend.decode([target]),
        }
        for end, target in enumerate(first["target"][:CONTEXTS_SHOWN], 1)
    ]


def _warnings(tokens: int, windows: int, sizes: Sizes) -> list[str]:
    if not windows:
        return [sentence("too_short", tokens=tokens, needed=sizes.max_length + 1)]
    warnings = no_full_batch(windows, "window", sizes.batch_size)
    gap = sizes.stride - sizes.max_length - 1  # a window's last target is not skipped (A4)
    if gap >= 0 and windows > 1:
        warnings.append(sentence("gaps" if gap else "no_gap", gap=gap))
    return warnings
