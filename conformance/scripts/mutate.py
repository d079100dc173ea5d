"""Mutation testing, with the golden cases as the only tests (docs/measurements.md).

It fails if survivors/NAME.toml does not explain every mutant that survives, or if the cases kill
under 95% of the mutants that some request could show.
"""

import gc
import os
import sys
from fnmatch import fnmatchcase
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import tomli
from mutant_runs import FOLDERS, ROOT, STILLBORN, SURVIVED, Copy
from mutants import Mutant, of_php, of_python

from tokenwindow_conformance.fixtures.case import Case
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.fixtures.third_party import TEXTS, VOCABULARIES
from tokenwindow_conformance.protocol.operations import OPERATIONS

KILLED_AT_LEAST = 0.95
TRIAL_MUTANTS = 10
SMALL_CASE = 12_000  # its cost
SECONDS = {False: 5, True: 30}  # of processor time, for small cases and for large ones


class Study:
    def __init__(self, name: str, cases: list[Case]) -> None:
        self.name, self._copy = name, Copy(name)
        notes = tomli.loads((Path(__file__).parent / f"survivors/{name}.toml").read_text("utf-8"))
        # For each explained survivor: whether some request could still show the difference.
        self.can_show = {m: group["can_show"] for group in notes["group"] for m in group["mutants"]}
        self._places = [place for part in notes["unreachable"] for place in part["places"]]
        # A vocabulary takes long to load, so its cases wait for the others.
        self._cases = sorted(
            cases, key=lambda c: (c.encoding in VOCABULARIES, bool(c.encoding), cost_of(c))
        )
        self._killers: dict[Path, list[Case]] = {}
        tracer = Copy(name, tracing=True)
        kinds = dict.fromkeys(map(kind_of, cases))
        self._used = {k: tracer.places_used([c for c in cases if kind_of(c) == k]) for k in kinds}

    def shuffled_mutants(self, seed: int) -> list[Mutant]:
        suffix, of_file = (".php", of_php) if self.name == "php" else (".py", of_python)
        files = sorted((ROOT / FOLDERS[self.name]).rglob(f"*{suffix}"))
        mutants = [mutant for file in files for mutant in of_file(file)]
        return sorted(
            mutants, key=lambda m: sha256(f"{seed}{m.file.name}{m.key}".encode()).digest()
        )

    def is_reachable(self, mutant: Mutant) -> bool:
        labels = [mutant.place, mutant.key, "(default)" if mutant.is_default else ""]
        return not any(fnmatchcase(label, pattern) for label in labels for pattern in self._places)

    def fate(self, mutant: Mutant) -> int:
        """Cases that killed in this file come first, and those that never get here not at all."""
        kinds = {kind for kind, places in self._used.items() if mutant.place in places}
        stem = f"{mutant.file.stem}."
        near = {k for k in kinds if any(p.startswith(stem) and p != stem for p in self._used[k])}
        cases = sorted(
            (c for c in self._cases if kind_of(c) in kinds), key=lambda c: kind_of(c) not in near
        )
        killers, source = self._killers.setdefault(mutant.file, []), mutant.source()
        for large, seconds in SECONDS.items():
            chosen = [case for case in dict.fromkeys(killers + cases) if kind_of(case)[1] == large]
            end = self._copy.fate(mutant.file, source, chosen, seconds) if chosen else SURVIVED
            if end != SURVIVED:
                killers += chosen[end : end + 1] if end >= 0 else []
                return end
        return SURVIVED


@cache
def cost_of(case: Case) -> int:
    return OPERATIONS[case.op].cost(case.args)


def kind_of(case: Case) -> tuple[str, bool]:
    return case.op, cost_of(case) > SMALL_CASE


def problems_of(study: Study, sample: int, seed: int) -> tuple[float, list[str]]:
    mutants = list(filter(study.is_reachable, study.shuffled_mutants(seed)))
    killed, survivors = 0, list[str]()
    for mutant in mutants:
        if killed + len(survivors) == sample:
            break
        if (end := study.fate(mutant)) == SURVIVED:
            survivors.append(mutant.describe())
            print(f"survived in {mutant.place}: {survivors[-1]}", flush=True)
        elif end != STILLBORN:
            killed += 1

    missed = sum(study.can_show.get(mutant, True) for mutant in survivors)
    print(f"{study.name}: {killed} killed, {missed} missed, {len(survivors) - missed} cannot show")
    print(f"  drawn from {len(mutants)}")
    unexplained = [mutant for mutant in survivors if mutant not in study.can_show]
    return killed / max(1, killed + missed), [f"unexplained: {mutant}" for mutant in unexplained]


def spread_downloads(home: Path) -> None:
    """One goes in TOKENWINDOW_DATA and the rest in the cache, so that both look-ups are tested."""
    data, cache = home / "data", home / ".cache" / "tokenwindow"
    for number, download in enumerate(dict.fromkeys([*VOCABULARIES.values(), *TEXTS.values()])):
        folder = cache if number else data
        folder.mkdir(parents=True, exist_ok=True)
        (folder / download.file).symlink_to(download.find().resolve())
    os.environ.update(HOME=str(home), XDG_CACHE_HOME="", TOKENWINDOW_DATA=str(data))


def golden_cases(trial: bool) -> list[Case]:
    cases = Suite().cases()
    if absent := [case.absent for case in cases if case.absent]:
        sys.exit(absent[0])
    if trial:  # only what is quick to answer
        return [c for c in cases[::20] if c.encoding in (None, "gpt2") and not kind_of(c)[1]]
    return cases


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(FOLDERS)))
@click.option("--sample", type=click.IntRange(1), default=500, help="Mutants of each.")
@click.option("--seed", default=0)
@click.option("--trial", is_flag=True, help="Show that the tool works, on a few small cases.")
def main(names: tuple[str, ...], sample: int, seed: int, trial: bool) -> None:
    cases, problems = golden_cases(trial), []
    gc.freeze()
    with TemporaryDirectory() as home:
        spread_downloads(Path(home))
        for name in names or FOLDERS:
            study = Study(name, cases)
            score, unexplained = problems_of(study, TRIAL_MUTANTS if trial else sample, seed)
            if score == 0 or (score < KILLED_AT_LEAST and not trial):
                problems.append(f"{name}: too few mutants were killed")
            problems += [] if trial else unexplained
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
