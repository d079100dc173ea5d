"""Cases for a user's own vocabulary, bounded sequences, the causal mask and joined documents."""

from .draft import (
    MAX_EXACT,
    MAX_ID,
    NOT_IDS,
    NOT_INTEGERS,
    NOT_LISTS,
    NOT_SIZES,
    Cases,
    Draft,
    inside_list,
    nested,
)

LETTERS = {"<bos>": 0, "A": 1, "B": 2, "C": 3, "X": 5, "Y": 6, "<eos>": 7}
ODD_NAMES = {"0": 0, "<eos>": 1, "": 2, "7": 3, "07": 4, "a": 5, "A": 6, " a": 8, "<bos>": MAX_ID}
# Normalising, folding the case or trimming would make some of these equal.
LOOKALIKES = ("\u00e9", "e\u0301", "\ufb01", "fi", "\u00df", "ss", "A\n", "A\0", "\ufeffA")
BAD_VOCABULARIES = {
    "no-bos": {"A": 1, "<eos>": 7},
    "no-eos": {"A": 1, "<bos>": 0},
    "shared-id": LETTERS | {"Z": 1},
    "bos-is-eos": LETTERS | {"<eos>": 0},
    "list": ["<bos>", "A", "<eos>"],
    **{f"id-{kind}": LETTERS | {"Z": value} for kind, value in NOT_IDS.items()},
}


def cases() -> Cases:
    yield from _lookup()
    yield from _sequences()

    mask = Draft("mask")
    for size in (1, 2, 3, 4, 9, 33):
        yield mask(f"size{size}", "Q5", "A position sees itself and those before it.", size=size)
    for size in (32_769, 2**32 + 1, MAX_EXACT):
        yield mask(f"too-large/{size}", "X5", "A mask past the limit is refused.", size=size)
    yield from mask.invalid("X3", size=NOT_SIZES)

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
    bad_documents = nested(inside_list(NOT_IDS) | NOT_LISTS) | NOT_LISTS
    yield from join.invalid("W5", documents=bad_documents, end_of_text=NOT_IDS)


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
    large = {"<bos>": 0, "<eos>": 1} | {f"w{n}": n for n in range(2, 300)}
    yield lookup("300-names", "Q1", "IDs pass one byte.", vocabulary=large, names=["w299"])
    unknown = {"name": "Z", "case": "a", "padded": "A ", "id": "1", "inherited": "constructor"}
    for kind, name in unknown.items():
        yield lookup(f"unknown/{kind}", "Q1", "An unknown name is an error.", names=["A", name])
    yield from lookup.invalid("Q1", vocabulary=BAD_VOCABULARIES)
    yield from lookup.invalid("X2", names={"holds-number": ["Z", 1], **NOT_LISTS})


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
    bounded = {"holds-bos": [[0, 1]], "holds-eos": [[1, 7]], "bos-after-unknown": [[4], [1, 0]]}
    yield from rows.invalid("Q3", sequences=bounded)
    bad = nested(inside_list(NOT_INTEGERS) | NOT_LISTS) | NOT_LISTS
    yield from rows.invalid("X2", sequences=bad | {"none": []})
    yield from rows.invalid("X3", batch_size=NOT_SIZES)
