"""Which tokens each convention scores, skips or scores twice (O1 to O4, K1 to K3)."""

from collections.abc import Sequence

import numpy as np

from tokenwindow import random_starts
from tokenwindow_reference.tables import CONVENTIONS

from ...protocol.messages import Json
from ..cutters import Ids
from ..pieces import cells
from ..sentences import sentence
from ..subject import Sizes, Subject

SEED = 1337  # nanoGPT's own
TOKENS_SHOWN = 12


def compare(subject: Subject, names: Sequence[str], sizes: Sizes) -> Json:
    tokens = subject.held_tokens("a comparison")
    count = len(tokens)
    stretches = {"start": 0, "end": max(0, count - TOKENS_SHOWN)}
    figures = []
    for name in dict.fromkeys(["book", *names] if len(set(names)) == 1 else names):
        stride, starts, times = scoring(CONVENTIONS[name], count, sizes)
        rows, says = len(starts), _never_scored(CONVENTIONS[name], starts, times)
        never, once = (int(np.count_nonzero(times == n)) for n in (0, 1))
        figures.append(
            {"name": name, "summary": CONVENTIONS[name]["summary"], "stride": stride, "rows": rows}
            | {"once": once, "repeatedly": count - never - once, "never": never, "says": says}
            | {key: times[at : at + TOKENS_SHOWN].tolist() for key, at in stretches.items()}
        )
    shown = {k: cells(tokens, subject.cutter, at, at + TOKENS_SHOWN) for k, at in stretches.items()}
    return {"figures": figures, **shown}


def _never_scored(convention: Json, starts: Ids, times: Ids) -> str:
    never = times == 0
    if never.all() or not never.any():
        return sentence("never_all" if never.all() else "never_none")
    parts, rest = {"first": int(never[0])}, "drawn"
    if convention["order"] != "random":
        row_starts, tail = int(never[starts[starts > 0]].sum()), int(never[::-1].argmin())
        parts, rest = parts | {"row_starts": row_starts, "tail": tail}, "gaps"
    parts[rest] = int(never.sum()) - sum(parts.values())
    said = [sentence(f"never_{name}", count=count) for name, count in parts.items() if count]
    return sentence("never", parts=", or ".join(said))


def scoring(convention: Json, count: int, sizes: Sizes) -> tuple[int, Ids, Ids]:
    """The stride, each row's first token, and how many times each token is a scored target."""
    options, length, size = convention["options"], sizes.max_length, sizes.batch_size
    given = 1 if convention["order"] == "random" else sizes.stride
    stride = {"given": given, "length": length, "length+1": length + 1}[convention["stride"]]
    prefix = int(options["prefix"] is not None)
    starts, ends = _spans(count + prefix, length, stride, options)
    firsts = starts + 1
    if options["overlap"] == "once":
        firsts[1:] = np.maximum(firsts[1:], ends[:-1])

    chosen = np.arange(len(starts))
    if convention["order"] == "blocks":
        chosen = chosen[: len(chosen) - len(chosen) % size]
    elif convention["order"] == "random" and len(chosen):
        steps = (count - 1) // (length * size)  # as many whole batches as one pass would have
        draws = random_starts(len(chosen), size, steps, SEED) if steps else []
        chosen = np.array(list(draws), int).ravel()
    opened, closed = (np.bincount(at[chosen], minlength=count + 2) for at in (firsts, ends))
    return stride, starts[chosen] - prefix, np.cumsum(opened - closed)[prefix : prefix + count]


def _spans(count: int, length: int, stride: int, options: Json) -> tuple[Ids, Ids]:
    """Where each row's tokens start and end."""
    extra = int(options["last_target"] == "next")
    span = length + extra
    starts = np.arange(0, max(0, count - span + 1), stride)
    after, reach = len(starts) * stride, starts[-1] + span if len(starts) else 0
    if options["tail"] != "drop" and reach < count and count - after > extra:
        starts = np.append(starts, max(0, count - span) if options["tail"] == "back" else after)
    return starts, np.minimum(starts + span, count)
