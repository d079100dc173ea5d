"""`mask`: whole messages are scored, in one of three ways: all, every answer, or the last one."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...terminal import counted
from ..blocks import Mask
from ..evidence import Evidence
from ..findings import Finding
from ..rows import Sequence
from ..turns import ASSISTANT, OTHER, USER, Message

MODES = {
    "all": "every message",
    "assistant": "assistant turns only",
    "last-turn": "the last assistant turn only",
}
# What is counted, what is wrong with it, and the likely cause, effect and fix.
MISTAKES = {
    "starts late": (
        "answer",
        "scoring starts inside {}",
        "the prompt's length was counted too long: with other special tokens, or by characters",
        "the model is not taught how an answer begins",
        "take the mask from the same tokens as the row, after the template is applied",
    ),
    "stops early": (
        "answer",
        "scoring stops inside {}",
        "the mask is cut short, or stands too far to the left",
        "the model is not taught how an answer goes on and ends",
        "take the mask from the same tokens as the row, after the template is applied",
    ),
    "part of a prompt": (
        "prompt",
        "part of {} is scored",
        "the prompt's length was counted too short, or the mask is out of line with the tokens",
        "the model is trained to write parts of prompts",
        "take the mask from the same tokens as the row, after the template and any padding",
    ),
    "some prompts": (
        "conversation",
        "in {}, some user, system or tool turns are scored and others are not",
        "only the text before the first answer is masked, or only one role is",
        "the model is trained to write turns that are not its own",
        "mask every turn that is not the assistant's",
    ),
    "wrong role": (
        "conversation",
        "in {}, the user's turns are scored and an answer is not",
        "the mask is inverted, or marks the wrong role",
        "the model is trained to ask, and not to answer",
        "score the assistant's turns",
    ),
    "answer skipped": (
        "conversation",
        "in {}, an answer that should be scored is not",
        "the search for answers stops at the first one, or misses some",
        "the model is not trained on those answers",
        "score every answer, or only the last",
    ),
}


def observe_conversations(
    sequence: Sequence, scored: Mask, messages: list[Message], evidence: Evidence
) -> None:
    for message in messages:
        tokens = [at for at in message.tokens if at]
        evidence.totals[f"{message.role} tokens"] += len(tokens)
        evidence.totals[f"{message.role} scored"] += int(scored[tokens].sum())
    if not scored.any():
        return  # a law of its own
    starts = [0, *(at for at, m in enumerate(messages) if m.opens_conversation), len(messages)]
    for start, stop in pairwise(starts):
        is_cut = sequence.is_cut and stop == len(messages)
        # With nothing to show where a conversation starts, a full row may hold several.
        may_be_several = sequence.is_cut and not (
            evidence.template and evidence.template.always_has_head
        )
        verdict, at = _judge(messages[start:stop], scored, is_cut, may_be_several)
        if verdict:
            evidence.seen[verdict].add(sequence.place_of(at))


def _judge(
    messages: list[Message], scored: Mask, is_cut: bool, may_be_several: bool
) -> tuple[str, int]:
    """A mistake, or the modes that fit, and the token that shows it."""
    is_scored: dict[str, list[tuple[bool, int]]] = {USER: [], ASSISTANT: [], OTHER: []}
    for message in messages:
        # A sequence's first token is no target, and a packer may mask a document's too.
        parts = [[at for at in part if at] for part in message.parts]
        if message.role != ASSISTANT:
            parts = [[at for part in parts for at in part][message.role == OTHER :]]
        for part in filter(None, parts):
            if (changes := np.diff(scored[part]).nonzero()[0]).size:
                inside = "stops early" if scored[part[0]] else "starts late"
                at = part[changes[0] + 1]
                return inside if message.role == ASSISTANT else "part of a prompt", at
        if firsts := [part[0] for part in parts if part]:
            is_scored[message.role].append((bool(scored[firsts].any()), firsts[0]))
    users, answers = is_scored[USER], is_scored[ASSISTANT]
    skipped = [at for yes, at in answers if not yes]
    if users and all(yes for yes, _ in users):
        return ("wrong role", skipped[0]) if skipped else ("all", users[0][1])
    if users and (prompts := [at for yes, at in users + is_scored[OTHER] if yes]):
        return "some prompts", prompts[0]
    if not users or not answers:
        return "", 0
    taken = [at for yes, at in answers if yes]
    if not skipped:
        is_one_turn = all(at > users[-1][1] for at in taken)
        return "assistant or last-turn" if is_one_turn or may_be_several else "assistant", taken[0]
    only_the_last = bool(taken) and min(taken) > max(skipped[-1], users[-1][1])
    if only_the_last or may_be_several or (is_cut and not taken):
        return "last-turn", skipped[0]
    # A short answer may be masked whole by a prompt that was counted too long, but not its end.
    end = next(message.end for message in messages if skipped[-1] in message.tokens)
    return "starts late" if scored[end].any() else "answer skipped", skipped[-1]


def modes_seen(evidence: Evidence) -> dict[str, int]:
    """How many conversations each mode fits. One with a single answer fits two."""
    either = evidence.seen["assistant or last-turn"].count
    return {mode: evidence.seen[mode].count + (0 if mode == "all" else either) for mode in MODES}


def findings(evidence: Evidence, wanted: str | None) -> Iterator[Finding]:
    for name, (noun, summary, cause, effect, fix) in MISTAKES.items():
        if tally := evidence.seen[name]:
            summary, places = summary.format(counted(tally.count, noun)), tuple(tally.places)
            yield Finding("mask", "fault", tally.count, summary, places, cause, effect, fix)
    yield from _other_modes(evidence, wanted)
    if wanted and not evidence.template:
        yield from _without_turns(evidence, wanted)


def _other_modes(evidence: Evidence, wanted: str | None) -> Iterator[Finding]:
    counts = modes_seen(evidence)
    meant = wanted or max(counts, key=counts.__getitem__)
    for name in (*MODES, "assistant or last-turn"):
        if (tally := evidence.seen[name]) and meant not in name:
            summary = f"in {counted(tally.count, 'conversation')}, what is scored is "
            summary += MODES[name.split()[0]]
            summary += f"; --scored says {wanted}" if wanted else f"; in most it is {MODES[meant]}"
            if not wanted and "all" not in (name, meant):
                yield Finding("mask", "note", tally.count, summary, tuple(tally.places))
                continue
            cause = "the mask follows another rule than the one that was meant"
            if name == "all":
                cause = "no mask is applied, or a collator replaces the labels with the inputs"
            effect = "the model is trained on other turns than were meant"
            fix = f"score {MODES[meant]}"
            places = tuple(tally.places)
            yield Finding("mask", "fault", tally.count, summary, places, cause, effect, fix)


def observe_document(sequence: Sequence, scored: Mask, evidence: Evidence) -> None:
    if scored[1:-1].all():
        evidence.seen["nothing masked"].add(sequence.place)
    else:
        evidence.seen["something masked"].add(sequence.place)


def _without_turns(evidence: Evidence, wanted: str) -> Iterator[Finding]:
    """Even so, it shows whether anything is masked."""
    masked, whole = evidence.seen["something masked"], evidence.seen["nothing masked"]
    tally = masked if wanted == "all" else whole
    if tally and (wanted == "all" or not masked):
        what = "some text is masked" if wanted == "all" else "every token is scored"
        yield Finding(
            "mask",
            "fault",
            tally.count,
            f"in {counted(tally.count, 'sequence')}, {what}; --scored says {wanted}",
            tuple(tally.places),
            cause="the mask follows another rule than the one that was meant",
            effect="the model is trained on other text than was meant",
            fix=f"score {MODES[wanted]}",
        )
