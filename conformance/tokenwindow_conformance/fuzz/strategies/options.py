"""Requests for window options, conventions, orders, resuming and prompts."""

from typing import Any

from hypothesis import strategies as st

from tokenwindow_reference import Windows
from tokenwindow_reference.extras.sampling import MAX_COUNT
from tokenwindow_reference.extras.sequences import SEPARATORS
from tokenwindow_reference.tables import CONVENTIONS

from ...cases.draft import MAX_EXACT
from ...cases.rows import LABELS, LAST_TARGETS, TAILS
from ...cases.sequences import LETTERS
from .values import Arguments, Requests, entries, id_lists, ids, seeds, sizes, with_shard

_tokens = st.lists(ids, max_size=30)
_small = st.integers(1, 3)
_templates = st.sampled_from(["book", "alpaca"])
_marks = st.none() | st.integers(0, 9)
_shape: Arguments = {
    "max_length": sizes,
    "stride": sizes | st.integers(0, 12),
    "prefix": st.none() | ids,
    "last_target": st.sampled_from(LAST_TARGETS),
    "tail": st.sampled_from(TAILS),
    "pad_id": ids,
    "overlap": st.sampled_from(["every", "once"]),
    "labels": st.just(False),
}
_loader: Arguments = {
    "count": st.integers(1, 30),
    "batch_size": sizes,
    "drop_last": st.booleans(),
    "seed": st.none() | seeds,
    "pad_shards": st.booleans(),
    "epoch": st.integers(0, 3) | st.integers(0, 400),
}
_position: Arguments = {**_loader, "batch": st.integers(0, 2) | st.integers(-1, 9)}
_dealing: Arguments = {"tokens": st.lists(ids, min_size=4, max_size=60), "batch_size": _small}
_windows = st.builds(
    lambda tokens, length, stride: [list(row) for row in Windows(tokens, length, stride)],
    st.lists(st.integers(1, 3), min_size=7, max_size=20),
    st.integers(1, 6),
    sizes,
)


def requests(encoding: str) -> Requests:
    documents = st.lists(id_lists, max_size=4)
    resume = with_shard(_request(**_position, passes=_small))
    return {
        "rows": _with_options(tokens=_tokens),
        "row": _with_options(tokens=_tokens, index=st.integers(-1, 6)),
        "document_rows": _with_options(tokens=_tokens, start_id=_marks, end_id=_marks),
        "account_rows": _with_options(
            token_count=st.integers(1, 60) | st.integers(1, MAX_EXACT),
            batch_size=sizes,
            drop_last=st.booleans(),
        ),
        "convention": _with_rank(
            name=st.sampled_from(list(CONVENTIONS)),
            max_length=sizes,
            stride=st.none() | sizes,
            steps=st.none() | sizes,
            seed=seeds,
            end_of_text=ids,
        ),
        "random_starts": _request(
            count=sizes | st.integers(2**28 - 2, 2**28 + 1) | st.integers(1, MAX_COUNT),
            batch_size=sizes,
            steps=sizes,
            seed=seeds,
        ),
        "blocks": _with_rank(max_length=_small, steps=sizes),
        "shards": with_shard(_request(**_loader)),
        "resume": resume,
        "checkpoint": with_shard(_request(**_position, takes=st.lists(sizes, max_size=3))),
        "restore": st.builds(_as_state, resume, st.just({}) | _request(seed=seeds, count=sizes)),
        "join_documents": _request(
            documents=documents, end_of_text=ids, separator=st.sampled_from(SEPARATORS)
        ),
        "flatten": _request(documents=documents, labels=st.booleans()),
        "overlap": _request(train=_windows, validation=_windows, vocabulary=st.just(LETTERS)),
        "template": _request(entry=entries, template=_templates),
        "masked_batch": _request(
            entries=st.lists(entries, min_size=1, max_size=3),
            encoding=st.just(encoding),
            max_length=st.none() | st.integers(1, 90),
            ignore_index=st.integers(-100, 9),
            template=_templates,
            mask_prompt=st.booleans(),
        ),
    }


def _request(**arguments: Any) -> st.SearchStrategy[dict[str, Any]]:
    return st.fixed_dictionaries(arguments)


def _with_options(**arguments: Any) -> st.SearchStrategy[dict[str, Any]]:
    shifted = _request(**arguments, **_shape)
    return shifted | shifted.map(lambda args: args | LABELS)


def _with_rank(**arguments: Any) -> st.SearchStrategy[dict[str, Any]]:
    request = _request(**arguments, **_dealing, world_size=_small, rank=st.integers(0, 2))
    return request.map(lambda args: args | {"rank": args["rank"] % args["world_size"]})


def _as_state(resume: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A request to resume, with its position moved into a state."""
    state = {key: value for key, value in resume.items() if key not in ("rank", "passes")}
    args = {key: value for key, value in resume.items() if key not in ("epoch", "batch")}
    return args | {"state": {"format": 1, **state, **changes}}
