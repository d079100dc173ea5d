"""Requests for the operations that follow the book."""

from typing import Any

from hypothesis import strategies as st

from tokenwindow_reference.tables import ENCODINGS, MODELS

from ...cases.draft import END_OF_TEXT, MAX_EXACT
from ...cases.sequences import LETTERS
from . import values
from .values import Arguments, Requests


def requests(encoding: str) -> Requests:
    count = max(ENCODINGS[encoding]["special_tokens"].values())
    tokens = st.lists(st.integers(0, 255) | st.integers(-1, count + 30), max_size=12)
    named: Arguments = {"encoding": st.just(encoding)}
    sliding: Arguments = {
        "max_length": values.sizes | st.integers(-1, 30),
        "stride": st.integers(0, 9),
    }
    stream: Arguments = {"tokens": st.lists(values.ids, min_size=2, max_size=40), **sliding}
    batching: Arguments = {"batch_size": values.sizes, "drop_last": st.booleans()}
    loading: Arguments = {**batching, "seed": st.none() | values.seeds}
    vocabulary: Arguments = {"vocabulary": st.just(LETTERS)}
    audited = st.lists(
        values.letters.map(lambda ids: [[0, *ids], [*ids, 7]])
        | st.lists(values.letters, min_size=2, max_size=2),
        max_size=4,
    )
    arguments: dict[str, Arguments] = {
        "encode": {
            "text": values.texts | values.many_edges.map("".join),
            **named,
            "special": st.sampled_from(["allow", "ordinary", "reject"]),
        },
        "windows": stream,
        "window": {**stream, "index": st.integers(-1, 12)},
        "batches": {
            "count": st.integers(1, 30) | st.integers(1, 1500),
            **loading,
            "epoch": st.integers(0, 3) | st.integers(0, 400),
        },
        "read": {"hex": values.text_files},
        "decode": {"tokens": tokens, **named},
        "roundtrip": {"tokens": tokens, **named},
        "contexts": {"input": tokens, **named},
        "model": {
            "model": st.tuples(
                st.sampled_from([*MODELS["names"], *MODELS["prefixes"]]),
                st.sampled_from(["", "-x"]),
            ).map("".join)
        },
        "pipeline": {
            "text": values.texts,
            **named,
            **sliding,
            **loading,
            "epochs": st.integers(1, 3),
        },
        "lookup": {**vocabulary, "names": st.lists(st.sampled_from([*LETTERS, "Z"]), max_size=4)},
        "sequences": {
            **vocabulary,
            "sequences": st.lists(values.letters, max_size=5),
            "batch_size": values.sizes,
        },
        "mask": {"size": st.integers(0, 40)},
        "join": {"documents": st.lists(values.id_lists, max_size=4), "end_of_text": values.ids},
        "split": {
            "items": st.integers(0, 200).map(lambda n: list(range(n))),
            "ratios": values.ratios,
        },
        "split_text": {"text": values.texts, "ratios": values.ratios},
        "draw": {
            "patterns": st.lists(values.id_lists, max_size=7),
            "count": st.integers(0, 30),
            "seed": values.seeds,
        },
        "audit": {"train": audited, "validation": audited, **vocabulary},
        "account": {
            "token_count": st.integers(1, 60) | st.integers(1, MAX_EXACT),
            **sliding,
            **batching,
        },
        "instruction": {"entry": values.entries},
        "entries": {"hex": values.entry_files},
        "collate": {
            "items": st.lists(values.id_lists, max_size=4),
            "pad_id": values.ids,
            "ignore_index": st.integers(-100, 9),
            "max_length": st.none() | values.sizes,
        },
        "instruction_batches": {
            "hex": values.entry_files,
            "ratios": values.ratios,
            **named,
            "max_length": st.none() | st.integers(1, 60),
            **loading,
        },
        "pack": {
            "files": st.lists(
                values.text_files | st.just(END_OF_TEXT.encode().hex()), min_size=1, max_size=3
            ),
            **named,
        },
    }
    drawn = {op: st.fixed_dictionaries(fields) for op, fields in arguments.items()}
    drawn["contexts"] = drawn["contexts"].map(_with_target)
    drawn["batches"] = values.with_shard(drawn["batches"])
    return drawn


def _with_target(args: dict[str, Any]) -> dict[str, Any]:
    return {**args, "input": args["input"][:-1], "target": args["input"][1:]}
