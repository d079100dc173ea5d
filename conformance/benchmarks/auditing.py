"""How long `audit` takes over a large recording, and what recording adds to training."""

import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from measure import HERE, TOKENWINDOW, Command, Row, Texts, python, run
from numpy.typing import NDArray

from tokenwindow import Loader, TokenFile, Tokenizer, Windows, read_text
from tokenwindow_conformance.errors import Absent
from tokenwindow_conformance.recordings.writing import Writer, new_recording

TOKENS, LENGTH, DOCUMENT = 100_000_000, 1024, 700
END, STEPS = 50256, 60


def _record(folder: Path, text: NDArray[np.int64], count: int) -> Command:
    """A shuffled epoch, as the command that audits it. Each copy of the text has other IDs."""
    path, dice = folder / f"{count}.bin", np.random.default_rng(0)
    with path.open("wb") as file:
        for start in range(0, count, len(text)):
            ids = dice.permutation(END)[text[: count - start]].astype("<u2")
            ids[dice.integers(len(ids), size=len(ids) // DOCUMENT)] = END
            file.write(ids.tobytes())
    recording = folder / f"{count}"
    with new_recording(recording, "benchmark"):
        writer = Writer(recording)
        for batch in Loader(Windows(TokenFile(path), LENGTH, LENGTH), 8, shuffle=True, seed=0):
            writer.batch(batch)
        writer.facts(whole_epoch=0, finished=True)
    return [*TOKENWINDOW, "audit", recording, "--encoding", "gpt2", "--source", path]


def audit(texts: Texts) -> Iterator[Row]:
    """100 million recorded tokens against their token file, in processor time"""
    english, tokenizer = texts.of("English"), Tokenizer("gpt2")
    text = np.array(tokenizer.encode(read_text(english)))
    encoding = run(python("tiktoken", english))["seconds"] * TOKENS / len(text)
    start_up, tenth, whole = (
        run(_record(texts.folder, text, count)) for count in (20 * LENGTH, TOKENS // 10, TOKENS)
    )
    detail = f"{whole['cpu']:.1f} s against {encoding:.1f} s"
    yield Row("time, against tiktoken's", whole["cpu"] / encoding, "×", at_most=1, detail=detail)
    yield Row("memory", whole["mb"], "MB", at_most=1000)
    share = (tenth["cpu"] - start_up["cpu"]) / (whole["cpu"] - start_up["cpu"])
    detail = f"{tenth['cpu']:.1f} s; start-up, which is left out, takes {start_up['cpu']:.1f} s"
    yield Row("a tenth of the tokens", share, "×", at_most=0.15, at_least=0.07, detail=detail)


def recording(texts: Texts) -> Iterator[Row]:
    """A training step of a small GPT with and without `record`, in processor time"""
    if not find_spec("torch"):
        raise Absent("this section needs PyTorch")
    result, folder = texts.folder / "seconds", texts.folder / "recording"
    train: Command = [sys.executable, HERE / "training_steps.py", result, STEPS]
    record: Command = [*TOKENWINDOW, "record", "--out", folder, "--steps", STEPS + 1, "--", *train]

    def step(command: Command) -> float:
        run(command)
        return float(result.read_text())

    plain, recorded = np.median([(step(train), step(record)) for _ in range(3)], axis=0)
    detail = f"{recorded * 1000:.1f} ms against {plain * 1000:.1f} ms"
    yield Row("a recorded step", recorded / plain, "×", at_most=1.1, detail=detail)


SECTIONS = [audit, recording]
