"""`outside-vocabulary`: every ID is one that the tokenizer and the embedding have."""

from collections.abc import Iterator

import numpy as np

from ...terminal import counted
from ..evidence import Evidence
from ..findings import Finding
from ..rows import Rows


def last_id(evidence: Evidence) -> tuple[int, str] | None:
    """The largest ID that is allowed, and whose limit that is."""
    size, max_id = evidence.recording.embedding_size, evidence.known.legend.max_id
    limits = [] if size is None else [(size - 1, "embedding")]
    limits += [] if max_id is None else [(max_id, "tokenizer")]
    return min(limits, default=None)


def observe(rows: Rows, evidence: Evidence) -> None:
    evidence.seen["negative input"].add_marked(rows.block, rows.inputs < 0)
    if limit := last_id(evidence):
        outside = (rows.inputs > limit[0]) | ((rows.targets > limit[0]) & ~rows.goes_on)
        evidence.seen["past the last ID"].add_marked(rows.block, outside)
        if outside.any():
            largest = int(np.maximum(rows.inputs, rows.targets).max())
            evidence.totals["largest ID"] = max(largest, evidence.totals["largest ID"])


def findings(evidence: Evidence) -> Iterator[Finding]:
    if negative := evidence.seen["negative input"]:
        yield Finding(
            "outside-vocabulary",
            "fault",
            negative.count,
            f"the inputs hold {counted(negative.count, 'negative ID')}",
            tuple(negative.places),
            cause="a mask for the labels was written into the inputs, which share their memory; "
            "or IDs overflowed a signed type",
            effect="the embedding fails, or reads a wrong row",
            fix="copy the labels before masking them, and store IDs in a type that holds them",
        )
    if (past := evidence.seen["past the last ID"]) and (limit := last_id(evidence)):
        cause, fix = {
            "embedding": (
                "tokens were added to the tokenizer, or it is another model's",
                "resize the model's embeddings to the tokenizer, or use the model's own",
            ),
            "tokenizer": (
                "the data was made with another tokenizer, or is read with the wrong width",
                "encode it with this tokenizer, or give audit the one that made it",
            ),
        }[limit[1]]
        yield Finding(
            "outside-vocabulary",
            "fault",
            past.count,
            f"the {limit[1]}'s last ID is {limit[0]:,}, but the rows hold "
            f"{counted(past.count, 'larger one')}, up to {evidence.totals['largest ID']:,}",
            tuple(past.places),
            cause,
            "the embedding fails, or the model learns tokens that stand for no text",
            fix,
        )
