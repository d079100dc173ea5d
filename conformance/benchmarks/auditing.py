"""How long `audit` takes over a large recording and its token file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from measure import TOKENWINDOW, Row, Texts, python, run

from tokenwindow import Loader, TokenFile, Tokenizer, Windows, read_text
from tokenwindow_conformance.recordings.writing import Writer, new_recording

TOKENS, LENGTH, DOCUMENT = 100_000_000, 1024, 700


def _record(folder: Path, text: np.ndarray, end: int, count: int) -> list[object]:
    """A shuffled epoch, as the command that audits it. Each copy of the text has other IDs."""
    path, dice = folder / f"{count}.bin", np.random.default_rng(0)
    with path.open("wb") as file:
        for start in range(0, count, len(text)):
            ids = dice.permutation(end)[text[: count - start]].astype("<u2")
            ids[dice.integers(len(ids), size=len(ids) // DOCUMENT)] = end
            file.write(ids.tobytes())
    recording = folder / f"{count}"
    with new_recording(recording, "benchmark"):
        writer = Writer(recording)
        for batch in Loader(Windows(TokenFile(path), LENGTH, LENGTH), 8, shuffle=True, seed=0):
            writer.batch(batch)
        writer.facts(whole_epoch=0, finished=True)
    return [*TOKENWINDOW, "audit", recording, "--encoding", "gpt2", "--source", path]


def audit(texts: Texts) -> Iterator[Row]:
    """100 million recorded tokens against their token file"""
    english, tokenizer = texts.of("English"), Tokenizer("gpt2")
    text = tokenizer.encode_array(read_text(english))
    encoding = run(python("tiktoken", english))["seconds"] * TOKENS / len(text)
    tenth, whole = (
        run(_record(texts.folder, text, tokenizer.end_of_text, count))
        for count in (TOKENS // 10, TOKENS)
    )
    detail = f"{whole['seconds']:.1f} s, against {encoding:.1f} s"
    yield Row("Time, as a share of tiktoken's", whole["seconds"] / encoding, "", 1, detail=detail)
    yield Row("Process memory", whole["peak"], "MB", 1000)
    yield Row("A tenth of them, as a share", tenth["seconds"] / whole["seconds"], "", 0.2)


SECTIONS = [audit]
