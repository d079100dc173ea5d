"""Values that several operations take, leaning towards the edges of the spec."""

import json
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from tokenwindow_reference.tables import CLASSES, ENCODINGS

from ...cases.draft import MAX_EXACT, MAX_ID
from ...cases.encode import FRAGMENTS, INHERITED

Arguments = dict[str, SearchStrategy[Any]]
Requests = dict[str, SearchStrategy[dict[str, Any]]]  # by operation

_edges = {
    point + step
    for name in ("letter", "number", "space", "mark")
    for first, last in CLASSES[name]
    for point, step in ((first, -1), (first, 0), (last, 0), (last, 1))
}
_edge = st.sampled_from([chr(p) for p in sorted(_edges) if not 0xD800 <= p <= 0xDFFF])
_doubtful = st.sampled_from("\x1c\x1f\x85\xa0\u180e\u200b\u2028\u3000\ufeff")
_character = st.one_of(_edge, _doubtful, st.characters(codec="utf-8"))
_special = {marker for row in ENCODINGS.values() for marker in row["special_tokens"]}
# A thousand reserved tokens would crowd out everything else, so two stand for them.
_markers = sorted(marker for marker in _special if "reserved" not in marker)
_markers += ["<|reserved_200018|>", "<|reserved_201087|>"]
texts = st.lists(
    st.one_of(
        st.sampled_from([*FRAGMENTS, *_markers, *INHERITED.split()]),
        _character,
        # A character's class shows only beside the right neighbours.
        st.tuples(st.sampled_from(["", " ", "\n\n"]), _character, st.just("'s")).map("".join),
        _edge.map(lambda character: character + "'s"),
    ),
    max_size=24,
).map("".join)

# Versions of Unicode differ at few of the edges, so some texts try many at once.
many_edges = st.integers(1, 100).flatmap(
    lambda size: st.lists(
        _edge.map(lambda character: character + "'s"), min_size=size, max_size=size
    )
)

ids = st.integers(0, 9) | st.integers(0, MAX_ID) | st.sampled_from([50256, 2**16, 2**31, MAX_ID])
id_lists = st.lists(ids, max_size=6)
sizes = st.integers(1, 8)
seeds = st.integers(0, 200) | st.integers(-MAX_EXACT, MAX_EXACT) | st.just(2**32 - 1)
ratios = st.lists(st.integers(1, 49), min_size=1, max_size=2).map(
    lambda percents: [n / 100 for n in (*percents, 100 - sum(percents))]
)
letters = st.lists(st.sampled_from([1, 2, 3, 5, 6]) | st.integers(0, 8), max_size=4)
entries = st.fixed_dictionaries(
    {"instruction": texts, "output": texts}, optional={"input": st.none() | texts}
)
text_files = st.lists(
    st.sampled_from([b"\r", b"\n", b"\xef\xbb\xbf"])
    | texts.map(str.encode)
    | st.binary(max_size=2),
    max_size=5,
).map(lambda parts: b"".join(parts).hex())
entry_files = st.tuples(st.lists(entries, max_size=4), st.sampled_from(["\n", "\r\n\n"])).map(
    lambda drawn: drawn[1].join(json.dumps(e, ensure_ascii=False) for e in drawn[0]).encode().hex()
)


def with_shard(request: SearchStrategy[dict[str, Any]]) -> SearchStrategy[dict[str, Any]]:
    def sharded(args: dict[str, Any], world_size: int, rank: int) -> dict[str, Any]:
        shard = {
            "rank": rank % world_size if world_size else None,
            "world_size": world_size or None,
        }
        return args | shard

    return st.builds(sharded, request, st.integers(0, 6), st.integers(0, 5))
