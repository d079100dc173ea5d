"""How long the `tokenwindow` command keeps its user waiting, and the memory that it takes."""

import sys
from collections.abc import Iterator

from measure import HERE, ROOT, TOKENWINDOW, Command, Figures, Row, Texts, medians, release, run

from tokenwindow import Tokenizer, read_text
from tokenwindow_conformance.errors import Absent

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def source(texts: Texts) -> Iterator[Row]:
    """`tokenwindow check FILE:NAME` of a PyTorch dataset, against the last release"""
    file = HERE / "tutorial_dataset.py"
    trees = (ROOT, release(texts.folder))
    paths = [f"PYTHONPATH={tree / 'conformance'}:{tree / 'python'}" for tree in trees]
    commands: list[Command] = [["env", p, *TOKENWINDOW, "check", f"{file}:Pairs"] for p in paths]
    now, then, imports = medians([*commands, [sys.executable, file]], 3)
    detail = f"{now['seconds']:.1f} s against {then['seconds']:.1f} s"
    yield Row("time", now["seconds"] / then["seconds"], "×", at_most=2, detail=detail)
    yield Row("of which the file's own imports", imports["seconds"], "s")


def suite(texts: Texts) -> Iterator[Row]:
    """A suite for SmolLM2's tokenizer.json"""
    from huggingface_hub import hf_hub_download

    try:
        file = hf_hub_download(MODEL, "tokenizer.json")
    except OSError as error:
        raise Absent(f"cannot download {MODEL}'s tokenizer.json: {error}") from None
    folder = texts.folder / "suite"
    emit = run([*TOKENWINDOW, "emit", "--tokenizer", file, "--name", "model", "--out", folder])
    yield _wait("emit --tokenizer", emit, at_most=30)
    adapter = [sys.executable, ROOT / "conformance/tests/tokenizers_adapter.py", file, "model"]
    checked = run([*TOKENWINDOW, "check", "--fixtures", folder, "--", *adapter])
    yield _wait("check the tokenizers library against it", checked, at_most=10)


def token_files(texts: Texts) -> Iterator[Row]:
    """Peak memory with token files of 1 GB"""
    ids = Tokenizer().encode_array(read_text(texts.of("English"))).astype("<u2").tobytes()
    first, second = (texts.repeated(name, ids, 10**9) for name in ("a.bin", "b.bin"))
    with second.open("r+b") as file:  # they differ in the last ID alone
        file.seek(-2, 2)
        file.write(b"\0\0")
    for work, figures in {
        "inspect": run([*TOKENWINDOW, "inspect", first]),
        "diff": run([*TOKENWINDOW, "diff", first, second], status=1),
    }.items():
        yield Row(work, figures["mb"], "MB", at_most=200, detail=f"{figures['seconds']:.1f} s")


def _wait(work: str, figures: Figures, at_most: float) -> Row:
    detail = f"{figures['cpu']:.1f} s of processor time"
    return Row(work, figures["seconds"], "s", at_most=at_most, detail=detail)


SECTIONS = [source, suite, token_files]
