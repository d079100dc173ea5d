"""Giving a group its smallest failure, and saying what that failure needs."""

import unicodedata
from collections import Counter
from dataclasses import replace

from tokenwindow_reference import Tokenizer

from ..check.outcome import Group, Outcome
from ..protocol.messages import Json
from ..protocol.operations import OPERATIONS
from . import as_if, rows
from .budget import cost, replayable
from .effects import UNSTEADY
from .measuring import symptoms_of
from .shrinker import SMALL, Shrinker
from .texts import named, quoted

MAX_SHRUNK = 6  # cases of one group, each of which may show another kind of character
MAX_EXAMPLES = 3
CHEAP = 30_000
SLOW_SECONDS = 3  # a port that is this slow on a case would keep the report waiting
ONE_CASE = "in this case, "
STATEFUL = "asked alone, as in a rerun, it passes: the port keeps something from earlier requests"


def shrunk_groups(group: Group, passes: list[Outcome], shrinker: Shrinker) -> list[Group]:
    """The group, parted by the kinds of character that its smallest failing texts hold."""
    first, left = group.outcomes[0], replayable(group.outcomes)
    is_plain_already = rows.is_legible(first.case) and first.case.op != "rows" and cost(first) < 500
    if not left or is_plain_already or first.case.op == "model" or first.seconds > SLOW_SECONDS:
        return [group]
    usual = _usual_options(first.case.op, passes)
    kinds: dict[frozenset[str], Group] = {}
    reasons: list[str] = []
    while left and len(reasons) < MAX_SHRUNK:
        chosen = min(left, key=lambda o: (cost(o) > CHEAP, reasons.count(o.case.why)))
        if kinds and cost(chosen) > CHEAP:
            break
        reasons.append(chosen.case.why)
        smallest, needs = shrinker.shrink(chosen, usual)
        if not kinds and not shrinker.fails_afresh(smallest):
            return [replace(group, observations=[STATEFUL, *group.observations], effect=UNSTEADY)]

        text = _text(smallest) if len(_text(smallest)) <= SMALL else ""
        unusual = [c for c in dict.fromkeys(text) if not c.isascii() or not c.isprintable()]
        key = frozenset(map(_kind, unusual)) if text else frozenset(["long"])
        if key not in kinds:
            said = [*_still_true(group, smallest, passes), *as_if.nearby(smallest, left), *needs]
            shrunk = None if smallest is chosen else smallest
            kinds[key] = Group(
                [], observations=said, effect=group.effect, fix=group.fix, shrunk=shrunk
            )
        kind = kinds[key]
        examples = [line for line in kind.observations if line.startswith("it fails on")]
        if (line := _example(smallest, unusual)) and line not in examples[:MAX_EXAMPLES]:
            kind.observations += [line] * (len(examples) < MAX_EXAMPLES)
        held = [
            o for o in left if o is chosen or all(part in _text(o) for part in unusual or [text])
        ]
        kind.outcomes += sorted(held, key=lambda outcome: outcome is not chosen)
        left = [outcome for outcome in left if outcome not in held]

    placed = {outcome for kind in kinds.values() for outcome in kind.outcomes}
    largest = max(kinds.values(), key=lambda kind: len(kind.outcomes))
    largest.not_replayed = [outcome for outcome in group.members if outcome not in placed]
    return list(kinds.values())


def _usual_options(op: str, passes: list[Outcome]) -> Json:
    """The plainest value of each option: its commonest among the passes, or its default."""
    usual: Json = {}
    for name, kind in OPERATIONS[op].args.items():
        if name == "drop_last":  # when true, it can hide a bug by leaving no batch at all
            usual[name] = False
        elif kind in ("boolean", "string") and name != "text":
            seen = Counter(o.case.args[name] for o in passes[:200] if "/size-" not in o.case.id)
            usual.update((name, value) for value, _ in seen.most_common(1))
        elif name in ("epoch", "batch", "world_size"):
            usual[name] = int(name == "world_size")
        elif kind.endswith("?") and name != "seed":
            usual[name] = None
    return usual


def _still_true(group: Group, smallest: Outcome, passes: list[Outcome]) -> list[str]:
    """What is said must hold of the case that is shown."""
    own = [symptom for symptom in symptoms_of(smallest, passes) if symptom.proven]
    texts = {symptom.text for symptom in own}
    kept = [
        line
        for line in group.observations
        if line in texts or line.startswith(("here ", "in each of"))
    ]
    facets = {symptom.facet for symptom in own if symptom.text in kept}
    fresh = {
        symptom.facet: ONE_CASE + symptom.text
        for symptom in reversed(own)
        if symptom.facet not in facets
    }
    return kept if facets else [*kept, *reversed(fresh.values())]


def _text(outcome: Outcome) -> str:
    """The text of a request in which the characters are what matters."""
    case = outcome.case
    if case.op == "read":
        return bytes.fromhex(case.args["hex"]).decode()
    return str(case.args["text"]) if case.op in ("encode", "split_text") else ""


def _kind(character: str) -> str:
    category = unicodedata.category(character)
    return "space" if character.isspace() else category[0] if character.isalnum() else category


def _example(outcome: Outcome, unusual: list[str]) -> str | None:
    case, text = outcome.case, _text(outcome)
    if case.encoding and case.op in ("decode", "roundtrip") and len(case.args["tokens"]) <= 4:
        tokenizer, ids = Tokenizer(case.encoding), case.args["tokens"]
        special = " (a special token)" * any(i in tokenizer.special_tokens.values() for i in ids)
        return f"it fails on as little as {ids}, which is {tokenizer.decode_bytes(ids)!r}{special}"
    if not 0 < len(text) <= SMALL:
        return None
    if len(set(text)) == 1 or not unusual:
        return f"it fails on as little as {quoted(text)}"
    return f"it fails on as little as {quoted(text)}, with {', '.join(map(named, unusual))}"
