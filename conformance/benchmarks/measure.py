"""Running a worker, the texts that it is given, and a row of results."""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from fortunes import fortunes

from tokenwindow import read_text
from tokenwindow_conformance.errors import Absent
from tokenwindow_conformance.fixtures.third_party import BENCHMARK_TEXT
from tokenwindow_conformance.ports.php import find_php

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RELEASE = "f5ed85a"
LANGUAGES = ("English", "Russian", "Chinese")
Command = list[object]
Figures = dict[str, float]
TOKENWINDOW: Command = [sys.executable, "-m", "tokenwindow_conformance"]


@dataclass
class Row:
    work: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    @property
    def missed(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)

    def __str__(self) -> str:
        bounds = {"≤": self.at_most, "≥": self.at_least}
        target = " ".join(f"{sign} {bound:g}" for sign, bound in bounds.items() if bound)
        value = f"{self.value:.2f}" if self.value < 10 else f"{self.value:.0f}"
        cells = [self.work, f"{value} {self.unit}", target + " MISSED" * self.missed, self.detail]
        return f"| {' | '.join(cells)} |"


@dataclass
class Texts:
    """A section's temporary folder, where texts are written as they are needed."""

    folder: Path

    def of(self, language: str, at_least_bytes: int = 1) -> Path:
        text = read_text(BENCHMARK_TEXT.find()) if language == "English" else fortunes(language)
        return self.repeated(language, text.encode(), at_least_bytes)

    def repeated(self, name: str, content: bytes, at_least_bytes: int = 1) -> Path:
        with (self.folder / name).open("wb") as file:
            file.writelines([content] * -(-at_least_bytes // len(content)))
        return self.folder / name


def release(folder: Path) -> Path:
    """The last release, checked out from git history into a new folder there."""
    tree = folder / RELEASE
    try:
        for command in (
            ["clone", "--quiet", "--shared", "--no-checkout", str(ROOT), str(tree)],
            ["-C", str(tree), "checkout", "--quiet", RELEASE],
        ):
            subprocess.run(["git", *command], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        raise Absent(f"this section needs git, and a clone that holds commit {RELEASE}") from None
    return tree


def php(task: str, path: Path, encoding: str = "gpt2", tree: Path = ROOT) -> Command:
    options = ["-d", "memory_limit=128M", "-d", "opcache.enable_cli=0"]
    return [find_php(), *options, HERE / "worker.php", tree, task, path, encoding]


def python(
    task: str, path: Path, encoding: str = "gpt2", *sizes: int, tree: Path = ROOT
) -> Command:
    worker = [sys.executable, HERE / "worker.py", task, path, encoding, *sizes]
    return ["env", f"PYTHONPATH={tree / 'python'}", *worker]


def run(command: Command, status: int = 0) -> Figures:
    """Its seconds and its peak resident memory in MB, and whatever a worker measured itself."""
    launcher = list(map(str, [sys.executable, "-S", HERE / "peak.py", *command]))
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    done = subprocess.run(launcher, env=environment, capture_output=True, text=True)
    if done.returncode != status:
        print(done.stdout[-2000:], done.stderr[-2000:], sep="\n", file=sys.stderr)
        sys.exit(f"{shlex.join(launcher[3:])} exited {done.returncode}, not {status}")
    first, *_, last = done.stdout.splitlines()
    return {**json.loads(last), **(json.loads(first) if first.startswith("{") else {})}


def medians(commands: list[Command], repeats: int) -> list[Figures]:
    """Each command's median run. They take turns, so that a busy spell hits them alike."""
    rounds = [[run(command) for command in commands] for _ in range(repeats)]
    return [
        sorted(runs, key=lambda figures: figures["seconds"])[repeats // 2]
        for runs in zip(*rounds, strict=True)
    ]
