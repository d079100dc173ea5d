"""Answering a question: the figures, and each comparison that it asks for."""

from ..protocol.messages import Json
from . import mistakes
from .compare import conventions, tokenizers
from .facts import FORMAT, of_text
from .instructions import of_instructions
from .mistakes.setup import Setup
from .question import Question
from .subject import Subject

# How much of a long text a mistake is tried on.
MOST_CHARACTERS = 200_000
MOST_TOKENS = 1_000_000


def explanation(question: Question) -> tuple[Subject, Json]:
    faults = [mistakes.named(name) for name in dict.fromkeys(question.faults)]
    subject = question.load()
    facts: Json = {"format": FORMAT, "name": subject.name}
    if subject.entries:
        facts |= of_instructions(
            subject, question.max_length, question.batch_size, question.mask_prompt
        )
    else:
        facts |= of_text(subject, question.sizes)
    if len(subject.cutters) > 1:
        facts["tokenizers"] = tokenizers.compare(subject, question.sizes)
    if question.conventions:
        facts["conventions"] = conventions.compare(subject, question.conventions, question.sizes)
    if faults:
        setup = Setup.of(subject, facts, MOST_CHARACTERS, MOST_TOKENS)
        facts["faults"] = [mistakes.explained(fault, setup) for fault in faults]
        for fault in facts["faults"]:
            if (offer := fault["offer"]) and offer["change"].keys() - {"saved"}:
                offer["command"] = question.command(fault["name"], setup, offer["change"])
    return subject, facts
