"""What it costs to shrink and sort the failures of a tokenizer's suite."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import ROOT, TOKENWINDOW, Figures, Row, Texts, run

from tokenwindow_conformance.errors import Absent
from tokenwindow_conformance.protocol.messages import Json

MODEL = "google-bert/bert-base-uncased"
ADAPTER = ROOT / "conformance/tests/tokenizers_adapter.py"
BUGS: dict[str, Json] = {  # each is a change to the file that the port reads
    "accents are kept": {"normalizer": {"strip_accents": False}},
    "three bugs": {
        "normalizer": {"strip_accents": False},
        "model": {"max_input_chars_per_word": 200},
        "decoder": {"prefix": "#"},
    },
}


def failing_suite(texts: Texts) -> Iterator[Row]:
    """A failing check of BERT's suite, as a multiple of a passing one. The port is `tokenizers`"""
    from huggingface_hub import hf_hub_download

    try:
        file = Path(hf_hub_download(MODEL, "tokenizer.json"))
    except OSError as error:
        raise Absent(f"cannot download {MODEL}'s tokenizer.json: {error}") from None
    suite, altered = texts.folder / "suite", texts.folder / "altered.json"
    run([*TOKENWINDOW, "emit", "--tokenizer", file, "--name", "bert", "--out", suite])

    def check(read: Path, status: int) -> Figures:
        command = [*TOKENWINDOW, "check", "--fixtures", suite, "--", sys.executable, ADAPTER]
        runs = [run([*command, read, "bert"], status) for _ in range(3)]
        return min(runs, key=lambda figures: figures["seconds"])

    passing, settings = check(file, 0), json.loads(file.read_bytes())
    for name, changes in BUGS.items():
        steps = {step: settings[step] | change for step, change in changes.items()}
        altered.write_text(json.dumps(settings | steps), encoding="utf-8")
        failed = check(altered, 1)
        detail = f"{failed['seconds']:.1f} s against {passing['seconds']:.1f} s"
        yield Row(name, failed["seconds"] / passing["seconds"], "×", at_most=2, detail=detail)


SECTIONS = [failing_suite]
