"""GPT-2's vocabulary and merges, in the forms that a BPE tokenizer may take them."""

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from tokenwindow_reference.tables import load_ranks, load_tokens, vocabulary_path

from ...legend import BYTE_OF


def forms(as_files: bool) -> Iterator[tuple[Any, Any]]:
    path = vocabulary_path("gpt2")
    ranks, tokens = load_ranks("gpt2", path), load_tokens("gpt2", path)
    pairs = [_last_merge(token, ranks) for token in ranks if len(token) > 1]
    letters = {byte: letter for letter, byte in BYTE_OF.items()}

    def spelled(token: bytes) -> str:
        return token.decode("latin-1").translate(letters)

    vocabulary = {spelled(token): number for number, token in tokens.items()}
    merges = [(spelled(left), spelled(right)) for left, right in pairs]
    lines = list(map(" ".join, merges))
    if as_files:
        Path("vocab.json").write_text(json.dumps(vocabulary))
        Path("merges.txt").write_text("\n".join(["#version: 0.2", *lines, ""]), "utf-8")
        yield str(Path("vocab.json").absolute()), str(Path("merges.txt").absolute())
        return
    yield vocabulary, merges
    yield vocabulary, {pair: rank for rank, pair in enumerate(merges)}
    yield vocabulary, lines
    yield dict(tokens), pairs
    yield {token: number for number, token in tokens.items()}, pairs
    yield dict(tokens), {(ranks[left], ranks[right]): ranks[left + right] for left, right in pairs}


def _last_merge(token: bytes, ranks: dict[bytes, int]) -> tuple[bytes, bytes]:
    """A table of ranks lists no merges. Encoding a token's own bytes shows the one that made it."""
    parts = [token[at : at + 1] for at in range(len(token))]
    while len(parts) > 2:
        found = [ranks.get(left + right, len(ranks)) for left, right in pairwise(parts)]
        at = found.index(min(found))
        parts[at : at + 2] = [parts[at] + parts[at + 1]]
    return parts[0], parts[1]
