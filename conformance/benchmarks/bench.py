"""`make bench`: each target of docs/measurements.md, measured within one run.

    python conformance/benchmarks/bench.py encode pack     runs those sections alone
    python conformance/benchmarks/bench.py --list          names them all

A section is a function in the list `SECTIONS` of any file in this folder. The exit status is 1 if
a target is missed, and otherwise 2 if a section could not run.
"""

import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import HERE, Texts

from tokenwindow_conformance.errors import Absent

# The other files are workers, and some of them start work when they are imported.
FILES = [file for file in sorted(HERE.glob("*.py")) if b"\nSECTIONS = [" in file.read_bytes()]
SECTIONS = {
    section.__name__: section for file in FILES for section in import_module(file.stem).SECTIONS
}


def main(chosen: list[str]) -> int:
    if chosen == ["--list"]:
        print("\n".join(f"{name:16} {section.__doc__}" for name, section in SECTIONS.items()))
        return 0
    if unknown := set(chosen) - set(SECTIONS):
        print(f"no section {min(unknown)!r}; there are: {' '.join(SECTIONS)}", file=sys.stderr)
        return 2
    missed = absent = False
    for name in chosen or SECTIONS:
        print(f"\n### {name}: {SECTIONS[name].__doc__}\n")
        print("| Work | Measured | Target | Detail |\n|---|---|---|---|")
        with TemporaryDirectory() as folder:
            try:
                for row in SECTIONS[name](Texts(Path(folder))):
                    print(row, flush=True)
                    missed |= row.missed
            except Absent as reason:
                print(f"\nNOT RUN: {reason}")
                absent = True
    return 1 if missed else 2 if absent else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
