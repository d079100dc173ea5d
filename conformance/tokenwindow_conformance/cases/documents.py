"""Cases for separators, flattening, and validation rows that overlap training."""

from itertools import product
from typing import Any

from tokenwindow_reference import Windows
from tokenwindow_reference.extras.sequences import SEPARATORS

from .draft import ALL_ENCODINGS, END_OF_TEXT, MAX_ID, Cases, Draft, pinned
from .texts import STORIES

JOIN = Draft("join_documents", documents=[[1, 2], [3]], end_of_text=9, separator="after")
FLATTEN = Draft("flatten", documents=[[1, 2, 3], [4, 5]], labels=False)
PACK = Draft(
    "pack_documents", files=["61", "62"], encoding="gpt2", special="allow", separator="after"
)
OVERLAP = Draft("overlap", train=[], validation=[], vocabulary={"<bos>": 0, "<eos>": 1})
DOCUMENTS: dict[str, list[list[int]]] = {
    "three": [[1, 2, 3], [MAX_ID], [0, 5]],
    "one": [[1, 2]],
    "none": [],
    "all-empty": [[], []],
    "some-empty": [[], [1], [], [2, 3], []],
    "holds-separator": [[9, 1], [2, 9]],
}
BAD_SEPARATORS = {"unknown": "both", "upper-case": "AFTER", "null": None}
# A port that streams cuts a file at its last safe place. Each of these ends near an unsafe one.
ENDINGS = (
    *("का", "ที่", "e\u0301s", "it's", "I'LL", "aB", "語語", "a_b", "1234", "1²", " 1", " .", "..."),
    *(".a", ".\n", ".\n/", "a\n\n", "a  ", "a \n", "\n a", "a\u00a0 b", "a\t\tb"),
    *(END_OF_TEXT, "<|fim_prefix|>", "<|reserved_200000|>"),
)
BAD_DOCUMENTS = {"negative": [[1], [-100]], "flat": [1, 2], "null": None}


def cases() -> Cases:
    for name, documents in DOCUMENTS.items():
        for separator in SEPARATORS[1:]:
            why = "Every document gets its separator, whatever it holds."
            yield JOIN(f"{separator}/{name}", "Q7", why, documents=documents, separator=separator)
        for kind in ("targets", "labels"):
            why = "Positions restart, and no document predicts the next."
            yield FLATTEN(f"{kind}/{name}", "Q8", why, documents=documents, labels=kind == "labels")
    yield JOIN("between", "Q7", "The default can be named.", separator="between")
    yield JOIN("id-zero", "Q7", "The end of text may be ID 0.", end_of_text=0)
    yield JOIN("invalid/no-documents", "Q7", "It is checked even so.", documents=[], separator="")
    yield from JOIN.invalid("Q7", separator=BAD_SEPARATORS, documents=BAD_DOCUMENTS)
    yield from FLATTEN.invalid("Q8", documents=BAD_DOCUMENTS, labels={"one": 1, "null": None})
    stories = [{"$tokens": f"{story}.gpt2"} for story in STORIES]
    yield pinned(JOIN("stories", "Q7", "Both stories.", documents=stories, separator="before"))
    yield pinned(FLATTEN("stories", "Q8", "Both stories.", documents=stories))
    yield from _pack()
    yield from _overlap()


def _pack() -> Cases:
    files = {"two": ["61", "6263"], "empty": ["", "61", ""], "no-files": []}
    for separator, name in product(SEPARATORS, files):
        why = "The sidecar counts the separators too."
        yield PACK(f"{separator}/{name}", "F6", why, files=files[name], separator=separator)
    for encoding in ("r50k_base", "cl100k_base"):
        yield PACK(
            f"{encoding}/sidecar", "F3", "It gives the name and the width.", encoding=encoding
        )
    for encoding in ALL_ENCODINGS:
        why = "A text is cut into chunks only where that changes no ID."
        endings = [text.encode().hex() for text in ENDINGS]
        yield PACK(f"{encoding}/endings", "F4", why, files=endings, encoding=encoding)
    for mode in ("allow", "ordinary", "reject"):
        why = "The mode applies to the text, never to the separator."
        yield PACK(f"special/{mode}", "F1", why, files=[END_OF_TEXT.encode().hex()], special=mode)
    yield PACK("special/none-to-reject", "F1", why, special="reject")
    yield from PACK.invalid("Q7", separator=BAD_SEPARATORS)
    yield from PACK.invalid("E6", special={"unknown": "all"})
    stories = [{"$hex": story} for story in STORIES]
    yield pinned(PACK("stories", "F6", "Both stories.", files=stories))


def _windows(first: int, stop: int, length: int, stride: int) -> list[Any]:
    return [list(row) for row in Windows(list(range(first, stop)), length, stride)]


def _overlap() -> Cases:
    for length, stride in ((4, 4), (5, 6)):
        train, validation = _windows(10, 22, length, stride), _windows(7, 26, length, 1)
        why = "Windows of the training tokens are found at every offset."
        yield OVERLAP(f"l{length}-s{stride}", "A5", why, train=train, validation=validation)
    train = _windows(10, 19, 4, 4)
    rows: dict[str, tuple[str, list[int]]] = {
        "apart": ("Other tokens do not overlap.", [20, 21, 22, 23, 24]),
        "middle-only": ("Only the two ends are compared.", [2, 11, 12, 13, 2]),
        "out-of-order": ("The IDs must stand together and in order.", [12, 11, 10, 12, 14]),
        "across-rows": ("A half must lie in one training row.", [13, 14, 14, 2, 2]),
        "digits-run-together": ("IDs are compared whole.", [0, 11, 1, 2, 2]),
        "short-row": ("Each row has a half of its own length.", [17, 18, 2]),
    }
    for name, (why, run) in rows.items():
        yield OVERLAP(name, "A5", why, train=train, validation=[[run[:-1], run[1:]]])
    runs = [[10, 11, 2], [10, 11, 12, 2, 2, 2, 2], [10, 11, 12, 2, 2], [10, 2, 2], [2, 11, 12]]
    alike = [[run[:-1], run[1:]] for run in runs]
    why = "Rows that start alike are each judged at their own length."
    yield OVERLAP("same-start", "A5", why, train=train, validation=alike)
    why = "A row with no IDs never overlaps."
    yield OVERLAP(
        "empty-rows", "A5", why, train=[[[], []], *train], validation=[[[], []], train[1]]
    )
    yield OVERLAP("no-training", "A5", "There is nothing to overlap.", validation=train)
