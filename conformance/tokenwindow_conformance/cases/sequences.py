"""Cases for a user's own vocabulary, bounded sequences, the causal mask and documents."""

from ..protocol.arguments.values import MAX_ID
from .draft import Cases, Draft

LETTERS = {"<bos>": 0, "A": 1, "B": 2, "C": 3, "X": 5, "Y": 6, "<eos>": 7}
ODD_NAMES = {"0": 0, "<eos>": 1, "": 2, "7": 3, "07": 4, "a": 5, "A": 6, " a": 8, "<bos>": MAX_ID}
# Normalising, folding the case or trimming would make some of these equal.
LOOKALIKES = ("\u00e9", "e\u0301", "\ufb01", "fi", "\u00df", "ss", "A\n", "A\0", "\ufeffA")
DOCUMENTS: dict[str, list[list[int]]] = {
    "three": [[1, 2, 3], [MAX_ID], [0, 5]],
    "one": [[1, 2]],
    "none": [],
    "all-empty": [[], []],
    "some-empty": [[], [1], [], [2, 3], []],
    "holds-separator": [[9, 1], [2, 9]],
}


def cases() -> Cases:
    yield from _lookup()
    yield from _sequences()

    mask = Draft("mask")
    for size in (1, 2, 4):
        yield mask(f"size{size}", "Q5", "A position sees itself and those before it.", size=size)

    join = Draft("join", documents=[[1, 2], [3], [4, 5]], end_of_text=50256)
    yield join("three", "Q6", "The ID stands between documents, and nowhere else.")
    yield join("one", "Q6", "One document needs no separator.", documents=[[1, 2]])
    yield join("none", "Q6", "No documents are no IDs.", documents=[])
    yield join(
        "empty", "Q6", "An empty document still counts.", documents=[[], [1], [], [], [2], []]
    )
    yield join("id-zero", "Q6", "The separator may be ID 0.", end_of_text=0)
    why = "A document that ends with the separator still gets another."
    yield join("already-ended", "Q6", why, documents=[[1, MAX_ID], [0]], end_of_text=MAX_ID)
    yield from _documents()


def _documents() -> Cases:
    join = Draft("join_documents", documents=[], end_of_text=9, separator="after")
    flatten = Draft("flatten", documents=[], labels=False)
    for name, documents in DOCUMENTS.items():
        for separator in ("before", "after"):
            why = "Every document gets its separator, whatever it holds."
            yield join(f"{separator}/{name}", "Q7", why, documents=documents, separator=separator)
        for kind in ("targets", "labels"):
            why = "Positions restart, and no document predicts the next."
            yield flatten(f"{kind}/{name}", "Q8", why, documents=documents, labels=kind == "labels")


def _lookup() -> Cases:
    lookup = Draft("lookup", vocabulary=LETTERS, names=["A"])
    why = "IDs are the vocabulary's own, gaps included."
    yield lookup("letters", "Q1", why, names=["Y", "X", "Y", "<bos>", "<eos>", "A"])
    yield lookup("none", "Q1", "No names are no IDs.", names=[])
    why = "Names are matched exactly, even those that look false or numeric."
    yield lookup("odd-names", "Q1", why, vocabulary=ODD_NAMES, names=list(ODD_NAMES))
    why = "Names are never normalised."
    alike = LETTERS | {name: token for token, name in enumerate(LOOKALIKES, 8)}
    yield lookup("lookalikes", "Q1", why, vocabulary=alike, names=list(LOOKALIKES))
    why = "A name that a host's objects inherit is a name like any other."
    own = LETTERS | {"__proto__": 8, "length": 9}
    yield lookup("inherited-names", "Q1", why, vocabulary=own, names=["__proto__", "length"])
    unknown = {"name": "Z", "case": "a", "padded": "A ", "id": "1", "inherited": "constructor"}
    for kind, name in unknown.items():
        yield lookup(f"unknown/{kind}", "Q1", "An unknown name is an error.", names=["A", name])


def _sequences() -> Cases:
    rows = Draft("sequences", vocabulary=LETTERS, sequences=[[1, 2, 3], [6, 5, 6]], batch_size=2)
    yield rows("letters", "Q2", "The input opens with <bos>, and the target closes with <eos>.")
    yield rows("empty-sequence", "Q2", "An empty sequence is one prediction.", sequences=[[]])
    why = "Each batch is filled to its own longest row, and the filler is no target."
    yield rows("uneven", "Q4", why, sequences=[[1], [1, 2, 3], [5, 6], [], [3]])
    why = "<bos> and <eos> are whichever IDs the vocabulary says, and 0 may be a word."
    yield rows("own-bounds", "Q2", why, vocabulary=ODD_NAMES, sequences=[[0, 2, 0], [0]])
    for kind, token in {"gap": 4, "above": 8, "negative": -1, "past-32-bits": 2**32 + 1}.items():
        why = "An ID outside the vocabulary is an error, even in a gap."
        yield rows(f"unknown/{kind}", "Q3", why, sequences=[[1], [2, token]])
    why = "A wrong argument is refused, never coerced or passed over: sequences, bos-after-unknown."
    yield rows("invalid/sequences-bos-after-unknown", "Q3", why, sequences=[[4], [1, 0]])
