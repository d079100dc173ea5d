"""`end-not-scored`: where an answer or a document ends, its end token is there and is scored."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...terminal import counted
from ..blocks import Mask
from ..evidence import Evidence
from ..findings import Finding
from ..rows import Sequence
from ..turns import ASSISTANT, Message

NEAR = 3  # an end token may have a line end or a second end token after it
# Rows that end without an end token are the tails of long texts, if there are so few of them.
TAILS = 0.1
NEVER_STOPS = "the model never learns to stop"


def observe_document(sequence: Sequence, scored: Mask, evidence: Evidence) -> None:
    """For a sequence with no turns. It may be one document, a window, or many packed."""
    known, seen, tokens = evidence.known, evidence.seen, sequence.tokens
    is_end = np.logical_or.reduce([tokens == end for end in known.ends])
    for at in is_end.nonzero()[0].tolist():
        if at and scored[at]:
            seen["end scored"].add(sequence.place_of(at))
        elif at and scored[at - 1] and not is_end[max(0, at - NEAR + 1) : at].any():
            seen["end masked"].add(sequence.place_of(at))
            evidence.masked_ends[tokens.item(at)] += 1
    if any(map(known.may_end, tokens[-NEAR:].tolist())) or not scored[-1]:
        return
    if sequence.is_cut:
        evidence.totals["cut"] += 1
    else:
        is_answer = not scored[1:].all()
        seen["answer unended" if is_answer else "text unended"].add(sequence.place_of(len(tokens)))
        if len(evidence.unended_texts) < 2:
            evidence.unended_texts.add(tokens.tobytes())


def observe_answers(
    sequence: Sequence, scored: Mask, messages: list[Message], evidence: Evidence
) -> None:
    for message in messages:
        if message.role != ASSISTANT or not scored[last := message.parts[-1][-1]]:
            continue
        end, after = message.end, sequence.tokens[last + 1 :].tolist()
        if not end and after and evidence.known.may_end(after[-1]) and message.is_last:
            end = [len(sequence.tokens) - 1]
        if end and scored[end].all():
            evidence.seen["end scored"].add(sequence.place_of(end[0]))
        elif end:
            evidence.seen["end masked"].add(sequence.place_of(end[0]))
            if len(end) == 1:
                evidence.masked_ends[sequence.tokens.item(end[0])] += 1
        elif message.is_last and sequence.is_cut:
            evidence.seen["answer cut"].add(sequence.place_of(last + 1))
        else:
            evidence.seen["answer unended"].add(sequence.place_of(last + 1))


def findings(evidence: Evidence) -> Iterator[Finding]:
    yield from _masked(evidence)
    yield from _missing(evidence)
    cut = evidence.seen["answer cut"]
    whole = sum(evidence.seen[end].count for end in ("end scored", "end masked", "answer unended"))
    if cut.count > whole:
        answers = counted(cut.count + whole, "answer")
        summary = f"{cut.count:,} of {answers} are cut off by the length limit before their end"
        yield Finding("end-not-scored", "note", cut.count, summary, tuple(cut.places))


def _masked(evidence: Evidence) -> Iterator[Finding]:
    masked, scored = evidence.seen["end masked"], evidence.seen["end scored"].count
    if not masked:
        return
    end = next((token for token, _ in evidence.masked_ends.most_common(1)), None)
    name = "the end marker" if end is None else evidence.known.legend.piece(end)
    ended = counted(masked.count + scored, "answer" if evidence.template else "document")
    cause = "the scored span stops one token early"
    fix = "score each answer up to and including its end token"
    if not scored and end is not None and end in (evidence.padding.token, evidence.known.pad):
        cause = "the pad ID is the end ID, and padding is masked by value"
        fix = "mask padding by position, or with attention_mask"
    elif not evidence.template:
        cause = "the end token is masked, as when it is the pad ID and padding is masked by value"
        fix = "mask padding by position, and score the end token"
    yield Finding(
        "end-not-scored",
        "fault",
        masked.count,
        f"{name} ends {ended}, and is scored in " + (f"only {scored:,}" if scored else "none"),
        tuple(masked.places),
        cause,
        "the model is less often taught to stop" if scored else NEVER_STOPS,
        fix,
    )


def _missing(evidence: Evidence) -> Iterator[Finding]:
    answers, texts = evidence.seen["answer unended"], evidence.seen["text unended"]
    count, places = answers.count + texts.count, (*answers.places, *texts.places)
    if not count:
        return
    summary = f"there is no scored end token after {counted(count, 'answer' if answers else 'row')}"
    are_many = texts.count > TAILS * evidence.totals["sequences"]
    if evidence.template and not evidence.template.ends_last_answer:
        summary += "; the chat template gives them none"
    elif answers or (are_many and len(evidence.unended_texts) > 1 and not _are_windows(evidence)):
        cause = "no end token is added: most tokenizers do not add one"
        fix = "append the end token to each text, and score it"
        if evidence.padding.token in evidence.known.ends:
            cause += ". Or it is there, but is the pad ID too, and padding is masked by value"
            fix += "; mask padding by position"
        effect = "the model is not taught to stop there"
        if not evidence.seen["end scored"]:
            effect = NEVER_STOPS
        yield Finding("end-not-scored", "fault", count, summary, places, cause, effect, fix)
        return
    elif len(evidence.unended_texts) < 2 or _are_windows(evidence):
        return
    else:
        summary += "; they look like the tails of long texts"
    yield Finding("end-not-scored", "note", count, summary, places)


def _are_windows(evidence: Evidence) -> bool:
    """Windows of any length follow on: one's last target is the next one's first input."""
    pairs = list(pairwise(evidence.sample))
    following = sum(before.tokens[-1] == after.tokens[0] for before, after in pairs)
    return bool(following > len(pairs) / 2)
