"""How long `tokenwindow check` takes, when it passes and when it fails."""

import sys
from collections.abc import Iterator
from pathlib import Path

from measure import HERE, ROOT, TOKENWINDOW, Command, Row, Texts, medians, release, run

BUGS = {
    "encode": "a wrong tokenizer",
    "windows": "a lost window",
    "lenient": "lenience in every operation",
    "cache": "a stale cache",
}
# The runner's own peak, apart from its adapters'. `run` reads it from the first line printed.
WITH_OWN_PEAK = """
import atexit, os, resource, runpy, sys
unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
atexit.register(lambda: print(
    '{"runner_mb": %f}' % (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit),
    file=sys.__stdout__,
))
sys.stdout = open(os.devnull, "w")
runpy.run_module("tokenwindow_conformance")
"""


def check(texts: Texts) -> Iterator[Row]:
    """`tokenwindow check --strict` of both ports, against the last release with its fewer cases"""
    now, then = medians([_check_in(tree) for tree in (ROOT, release(texts.folder))], 3)
    detail = f"{now['seconds']:.1f} s against {then['seconds']:.1f} s"
    yield Row("time", now["seconds"] / then["seconds"], "×", at_most=0.7, detail=detail)
    detail = f"{now['cpu']:.1f} s against {then['cpu']:.1f} s"
    yield Row("processor time, with the adapters", now["cpu"] / then["cpu"], "×", detail=detail)
    detail = f"against {then['runner_mb']:.0f} MB"
    yield Row("the runner's memory", now["runner_mb"], "MB", at_most=300, detail=detail)


def failing(texts: Texts) -> Iterator[Row]:
    """A check of the Python port with a bug planted, as a multiple of the time without it"""
    command = [*TOKENWINDOW, "check", "--", sys.executable, HERE / "buggy_adapter.py"]
    passing = run([*command, "none"])
    for bug, name in BUGS.items():
        failed = run([*command, bug], status=1)
        detail = f"{failed['seconds']:.1f} s against {passing['seconds']:.1f} s"
        yield Row(name, failed["seconds"] / passing["seconds"], "×", at_most=2, detail=detail)


def _check_in(tree: Path) -> Command:
    packages = f"PYTHONPATH={tree / 'conformance'}:{tree / 'python'}"
    return ["env", packages, sys.executable, "-c", WITH_OWN_PEAK, "check", "--strict"]


SECTIONS = [check, failing]
