"""The tables of docs/conventions.md, worked out again by the reference."""

import json
from pathlib import Path

import tokenwindow_reference as reference
from tokenwindow_conformance.fixtures.read import BUNDLED
from tokenwindow_reference.tables import CONVENTIONS

PAGE = (Path(__file__).parents[3] / "docs/conventions.md").read_text("utf-8")


def table(rows):
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


def rows_of(name, tokens, length, batch_size, steps):
    steps = steps if CONVENTIONS[name]["order"] == "random" else None
    batches = reference.convention_batches(name, tokens, length, batch_size, steps=steps, seed=1337)
    return [row for batch in batches for row in zip(*batch, strict=True)]


def spelled(tokens):
    return " ".join({-100: "·", 50256: "E"}.get(token, str(token)) for token in tokens)


def sources():
    for name, row in CONVENTIONS.items():
        yield f"`{name}`", row["source"], row["summary"]


def ten_tokens():
    for name in CONVENTIONS:
        rows = rows_of(name, list(range(10)), length=4, batch_size=1, steps=3)
        columns = (" ".join(f"`{spelled(row[side])}`" for row in rows) for side in (0, 1))
        yield f"`{name}`", *columns


def the_verdict():
    count = len(json.loads((BUNDLED / "tokens/the-verdict.gpt2.json").read_bytes()))
    for name in CONVENTIONS:
        # Each token is its own place, so that the rows show which places they score.
        rows = rows_of(name, list(range(count)), length=256, batch_size=8, steps=3)
        first = 1 if CONVENTIONS[name]["options"]["labels"] else 0
        scored = [token for _, targets in rows for token in targets[first:] if token != -100]
        figures = len(rows), len(scored), count - len(set(scored))
        yield f"`{name}`", *(f"{figure:,}" for figure in figures)


def test_the_sources_are_those_of_the_table():
    assert table(sources()) in PAGE


def test_the_rows_of_ten_tokens():
    assert table(ten_tokens()) in PAGE


def test_the_counts_of_the_verdict():
    assert table(the_verdict()) in PAGE
