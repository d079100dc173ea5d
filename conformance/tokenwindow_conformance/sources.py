"""Third-party files. The project holds their addresses and digests, never their content."""

import re
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from tokenwindow_reference.tables import ENCODINGS, locate

from .errors import Absent, CannotRun

RASCHKA = (
    "https://raw.githubusercontent.com/rasbt/LLMs-from-scratch/"
    "28c65cdfbc3338e2e040016eea4b7fdf556e4d57"
)
GITENBERG = "https://raw.githubusercontent.com/GITenberg"


@dataclass(frozen=True)
class Download:
    file: str
    url: str
    sha256: str

    def find(self) -> Path:
        path = locate(self.file)
        if not path.is_file():
            raise Absent(f"{self.file} is not here: run `tokenwindow fetch`")
        if sha256(path.read_bytes()).hexdigest() != self.sha256:
            raise CannotRun(f"{path} has the wrong SHA-256: replace it with {self.url}")
        return path


TEXTS = {
    "the-verdict": Download(
        "the-verdict.txt",
        f"{RASCHKA}/ch02/01_main-chapter-code/the-verdict.txt",
        "b41e41a68f0398a3154ae69e2e4c0e2694e17fe0d66730536837f1b01935b31f",
    ),
    "queen-of-spades": Download(
        "13437-8.txt",
        f"{GITENBERG}/Best-Russian-Short-Stories_13437/"
        "36362390116e6d530f2acce994b11d73430d94a1/13437-8.txt",
        "25f4295385a57157ef889bb21ceb95565297122151c82b2afbe99505f942284a",
    ),
    "instruction-data": Download(
        "instruction-data.json",
        f"{RASCHKA}/ch07/01_main-chapter-code/instruction-data.json",
        "7e09a9af353722ca15c18bc580f093f9c39d3178335a75177319cb1e1d163944",
    ),
}
VOCABULARIES = {
    name: Download(row["file"], row["url"], row["sha256"])
    for name, row in ENCODINGS.items()
    if "url" in row
}
BENCHMARK_TEXT = Download(
    "2600-0.txt",
    f"{GITENBERG}/War-and-Peace_2600/fa22ab90f00f627e83d14acabe32d91602d2365d/2600-0.txt",
    "6cbcc5ca5e590fb9ace161a5b93e4ecf280d7118104be0d63b686c004cfa70ae",
)


def text_bytes(name: str) -> bytes:
    path = TEXTS[name].find()
    return _queen_of_spades(path).encode() if name == "queen-of-spades" else path.read_bytes()


def _queen_of_spades(anthology: Path) -> str:
    book = anthology.read_text(encoding="latin-1")
    start = book.index("\nI\n", book.index("\nTHE QUEEN OF SPADES\n")) + 1
    last_words = "Princess Pauline."
    story = book[start : book.index(last_words, start) + len(last_words)]
    return "\n\n".join(part.replace("\n", " ") for part in re.split(r"\n{2,}", story))


def verify_present_files() -> None:
    """A file with the wrong digest stops a run, even one that would not have read it."""
    for download in (*TEXTS.values(), *VOCABULARIES.values()):
        if locate(download.file).is_file():
            download.find()
