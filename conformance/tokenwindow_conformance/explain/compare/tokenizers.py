"""Several tokenizers on one text: their counts, and their tokens aligned on passages of it."""

import re
from itertools import pairwise

from ...legend import visible
from ...protocol.messages import Json
from ..cutters import Cutter
from ..facts import counts
from ..pieces import cells
from ..sentences import sentence
from ..subject import Sizes, Subject

PASSAGE = 100  # characters
MOST_PASSAGES = 12


def compare(subject: Subject, sizes: Sizes) -> Json:
    """`sizes` gives the windows and batches. Entries have neither, and give their longest."""
    cutters, figures = subject.cutters, []
    for cutter in cutters:
        if cutter is subject.cutter:
            lengths = subject.lengths if subject.entries else [len(subject.tokens)]
        elif subject.entries:
            lengths = [len(cutter.encode_entry(text)) for text in subject.documents]
        else:
            lengths = [len(cutter.encode(subject.documents[0]))]
        made = counts(lengths[0], sizes)
        figures.append(
            {"name": cutter.name, "about": cutter.about, "vocabulary": cutter.vocabulary}
            | {"tokens": sum(lengths)}
            | (
                {"longest": max(lengths)}
                if subject.entries
                else {"windows": made["windows"], "batches": made["batches"]}
            )
        )
    return {
        "characters": sum(map(len, subject.documents)),
        "figures": figures,
        "says": _in_words(figures, subject),
        "passages": [
            {"start": start, "text": text, "columns": aligned(text, cutters)}
            for start, text in _passages(subject.documents[0])
        ],
    }


def _in_words(figures: list[Json], subject: Subject) -> str:
    fewest, most = (pick(figures, key=lambda row: row["tokens"]) for pick in (min, max))
    name = "entry_fewest" if subject.entries else "fewest"
    if fewest["tokens"] == most["tokens"]:
        name = "equal_tokens"
    said = [
        sentence(name, fewest=f'"{fewest["name"]}"', most=f'"{most["name"]}"'),
        sentence("vocabulary"),
    ]
    if home_made := [
        f'"{cutter.name}"' for cutter in subject.cutters if not cutter.legend.tokenizer
    ]:
        said.append(sentence("home_made", names=" or ".join(home_made)))
    return " ".join(said)


def aligned(text: str, cutters: list[Cutter]) -> list[Json]:
    """The text in columns, cut only where every tokenizer ends a token."""
    encoded = [cutter.encode(text).tolist() for cutter in cutters]
    cuts = [(0, [0] * len(cutters))]  # a place in the text, and each one's tokens before it
    for place in range(1, len(text)):
        taken = [_taken(text[:place], *pair) for pair in zip(cutters, encoded, strict=True)]
        if all(a < b < len(ids) for a, b, ids in zip(cuts[-1][1], taken, encoded, strict=True)):
            cuts.append((place, taken))
    cuts.append((len(text), [len(ids) for ids in encoded]))
    columns = []
    for (start, before), (end, after) in pairwise(cuts):
        rows = [cells(*row) for row in zip(encoded, cutters, before, after, strict=True)]
        # Some tokenizers keep the space before a word and others drop it, which is no other cut.
        shares = [
            [(cutter.legend.bytes_of(cell["id"]) or b"").strip() for cell in row]
            for cutter, row in zip(cutters, rows, strict=True)
        ]
        differs = [share != shares[0] for share in shares]
        columns.append({"text": visible(text[start:end]), "tokens": rows, "differs": differs})
    return columns


def _taken(start: str, cutter: Cutter, whole: list[int]) -> int:
    """How many tokens the text's start holds, or 0 if it ends inside one.

    Asking again works for any tokenizer, even one that drops or changes characters.
    """
    ids = cutter.encode(start).tolist()
    return len(ids) if ids == whole[: len(ids)] else 0


def _passages(text: str) -> list[tuple[int, str]]:
    """A short text is shown whole, and a long one at evenly spread places."""

    def word_end(place: int) -> int:
        end = re.compile(r"(?<=\S)\s").search(text, place, place + PASSAGE)
        return end.start() if end else place

    step = max(PASSAGE, -(-len(text) // MOST_PASSAGES))
    spans = [
        (word_end(at) if at else 0, word_end(at + PASSAGE)) for at in range(0, len(text), step)
    ]
    return [(start, text[start:end]) for start, end in spans if text[start:end]]
