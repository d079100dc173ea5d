"""Breaking the reference on purpose: a catalogued mistake, tried on the reader's own text."""

from difflib import get_close_matches, unified_diff
from pathlib import Path
from textwrap import dedent

import tomli

from ...errors import CannotRun
from ...faults import REFERENCE, Fault, catalogue, edited_source
from ...protocol.messages import Json
from ..sentences import sentence
from .golden import golden_offer
from .offers import offer
from .probes import probe_for
from .setup import Setup
from .trial import attempt

SIGNS = {"-": "right", "+": "wrong"}
CLASSICS = tomli.loads(Path(__file__).with_name("classics.toml").read_text("utf-8"))
IN_PLAIN_WORDS = {
    name: words
    for groups in CLASSICS.values()
    for group in groups.values()
    for name, words in group.items()
}


def named(name: str) -> Fault:
    faults = catalogue()
    if name in faults:
        return faults[name]
    near = [known for known in faults if name.lower() in known] + get_close_matches(name, faults, 5)
    near = near or list(IN_PLAIN_WORDS)
    listed = ", ".join(list(dict.fromkeys(near))[:6])
    raise CannotRun(f"no fault is called {name}; try {listed}, or see docs/faults.md for all")


def explained(fault: Fault, setup: Setup) -> Json:
    """What the mistake does here and, if it does nothing, a way to see it that has been run."""
    probe = probe_for(fault, setup)
    trial = attempt(fault, probe, setup) if probe else None
    if trial and trial["shown"]:
        return described(fault) | {"verdict": None, "trial": trial, "offer": None}
    found = (offer(fault, probe, setup) if probe else None) or golden_offer(fault)
    verdict = "The mistake lies in a step that is not run on this input."
    if trial:
        verdict = sentence("hidden" if trial["whole"] else "hidden_in_part")
    if fault.slow and not found:
        verdict = "This mistake gives the right answers, but takes too long on some input."
    return described(fault) | {"verdict": verdict, "trial": trial, "offer": found}


def described(fault: Fault) -> Json:
    words = IN_PLAIN_WORDS.get(fault.name, {})
    return {
        "name": fault.name,
        "title": words.get("title", fault.cause[0].upper() + fault.cause[1:]),
        "needs": sentence("needs", needs=words["needs"]) if "needs" in words else None,
        "rule": fault.rule,
        "cause": fault.cause,
        "effect": fault.effect,
        "fix": fault.fix,
        "changes": [{"file": f"{name}.py", "lines": _changed(fault, name)} for name in fault.edit],
    }


def _changed(fault: Fault, module: str) -> list[Json]:
    """The right lines that the mistake takes out, and the wrong ones that it puts in."""
    right = (REFERENCE / f"{module}.py").read_text(encoding="utf-8").splitlines()
    lines = list(unified_diff(right, edited_source(fault, module).splitlines(), n=0))[2:]
    lines = [line for line in lines if line[0] in SIGNS and line[1:].strip()]
    code = dedent("\n".join(line[1:] for line in lines)).split("\n")
    return [{"side": SIGNS[line[0]], "code": text} for line, text in zip(lines, code, strict=True)]
