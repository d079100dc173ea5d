"""Sorting a tokenizer's wrong answers by the kind of character, or the step, that is at fault.

One long case can hold several bugs. So the characters already found at fault are taken out of it,
and whatever still fails is shrunk.
"""

import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ..fixtures.case import Case
from ..fixtures.outcome import Outcome, Status
from ..protocol.messages import Json
from .characters import Kind, commoner, kind_of, script_of
from .finding import Finding, finding
from .group import Group
from .measuring import findings_of, is_refuted
from .shrinker import SMALL, Prober, shrink
from .smallest import needs
from .texts import first_edit, text_changes

ALSO_NAMED = 2
MAX_TOKENS = 5_000  # to tell every token's family would take as long as the run
NOT_IDS, TIE, UNKNOWN, SPLIT, OTHER = (
    finding(f"tokens/{name}") for name in ("not-ids", "tie", "unknown", "split", "other")
)
Family = tuple[Kind, Hashable]  # characters or tokens so alike that one stands for all


@dataclass(frozen=True)
class Vocabulary:
    """What the sorting needs to know of the right tokenizer."""

    decode: Callable[[Case, list[int]], str | None]  # None if these are not its IDs
    added: str  # a pattern that matches each added token
    unknown: int | None = None
    normalize: Callable[[str], str | None] = lambda _: None
    mistake_in: Callable[[Outcome], Finding | None] = lambda _: None  # a step that it skips


@dataclass
class Sorter:
    vocabulary: Vocabulary
    prober: Prober
    passes: list[Outcome]
    _groups: dict[Hashable, Group] = field(default_factory=dict)
    _at_fault: dict[tuple[str, Family], Group] = field(default_factory=dict)
    _also: dict[Group, dict[str, str]] = field(default_factory=dict)  # a character for each script
    _families: dict[Any, Family] = field(default_factory=dict)

    def groups(self, failures: list[Outcome]) -> list[Group]:
        """Failures that the budget did not reach are in no group."""
        for outcome in failures:
            if (group := self._group_of(outcome)) and outcome not in group.outcomes[:1]:
                group.outcomes.append(outcome)
        groups = list(self._groups.values())
        # A bug that plain words set off shows in every script.
        plain = {self._symptom(g.shown): g for g in groups if g.rarity == Kind.LETTER}
        for group in list(groups):
            home = plain.get(self._symptom(group.shown), group)
            if home is not group and not group.findings and self._normalized(group.shown) is None:
                home.outcomes += group.outcomes
                groups.remove(group)
        for group in groups:
            group.findings += list(self._findings(group))
        return groups

    def _group_of(self, outcome: Outcome) -> Group | None:
        case, items = outcome.case, self._items(outcome.case)
        if case.op == "decode" and len(self._families) > MAX_TOKENS:
            return None
        families = {item: (case.op, self._family(case, item)) for item in dict.fromkeys(items)}
        home, rest = None, outcome
        while True:
            known = {i: self._at_fault[f] for i, f in families.items() if f in self._at_fault}
            home = home or min(known.values(), key=lambda group: group.rarity, default=None)
            if known:
                kept = [item for item in items if item not in known]
                tried = self.prober.vary(case, _request(case, kept)) if kept else None
                if not (tried and tried.status is Status.FAILED and tried.answer):
                    return home if tried or not kept else None
                rest = tried
            count = len(self._at_fault)
            home = self._learn(shrink(rest, self.prober), outcome)
            if not home or home.outcomes[0] is outcome or len(self._at_fault) == count:
                return home

    def _learn(self, small: Outcome, source: Outcome) -> Group | None:
        """The group of a shrunk failure, which leads it if its text is the commonest so far."""
        case, items = small.case, self._items(small.case)
        if len(items) > SMALL and not self.prober.passes(case, _request(case, items[:-1])):
            return None
        step = self.vocabulary.mistake_in(small)
        example = small if step else self._with_commoner_characters(small)
        kind = self._kind(example.case)
        group = self._groups.setdefault(step or self._key(example, kind), Group([]))
        if not group.outcomes or kind < group.rarity:
            group.outcomes.insert(0, source)
            group.shrunk, group.rarity, group.findings = example, kind, [step] if step else []
        if 0 < len(items) <= SMALL:
            rarest = max(items, key=lambda item: self._family(case, item)[0])
            self._at_fault.setdefault((case.op, self._family(case, rarest)), group)
            if case.op == "encode" and len(rarest) == 1:
                self._also.setdefault(group, {}).setdefault(script_of(rarest), rarest)
        return group

    def _key(self, example: Outcome, kind: Kind) -> Hashable:
        """Failures with one key are taken for one bug."""
        case, symptom = example.case, self._symptom(example)
        if symptom in (NOT_IDS, TIE) or symptom.topic == "type":
            return symptom
        if symptom.topic == "text":
            edit = first_edit(case.expected["result"]["text"], _result(example)["text"])
            return tuple(kind_of(side[0]) if side else None for side in edit)
        return case.op, kind, symptom.topic

    def _with_commoner_characters(self, example: Outcome) -> Outcome:
        """So that one bug gives one example, whichever script it was met in."""
        symptom, items = self._symptom(example), self._items(example.case)
        if example.case.op != "encode" or len(items) > SMALL:
            return example
        for at, item in enumerate(items):
            for other in commoner(item) if len(item) == 1 else ():
                text = "".join([*items[:at], other, *items[at + 1 :]])
                tried = self.prober.failure(example, {"text": text})
                if tried and self._symptom(tried) == symptom:
                    return self._with_commoner_characters(shrink(tried, self.prober))
        return example

    def _symptom(self, outcome: Outcome) -> Finding:
        case, got = outcome.case, _result(outcome).get("tokens")
        if case.op == "decode" or not isinstance(got, list):
            return next(reversed(findings_of(outcome, [])), OTHER)
        right = case.expected["result"]["tokens"]
        if (spelt := self._spelt(case, got)) is None:
            return NOT_IDS
        if sorted(got) == sorted(right):
            return TIE
        if got.count(self.vocabulary.unknown) > right.count(self.vocabulary.unknown):
            return UNKNOWN
        return SPLIT if spelt == self._spelt(case, right) else OTHER

    def _findings(self, group: Group) -> Iterator[Finding]:
        example, case = group.shown, group.shown.case
        symptom, kind = self._symptom(example), Kind(group.rarity).name.lower().replace("_", "-")
        if symptom.topic == "text":
            yield replace(symptom, within=(finding("in/decoding"),))
        else:
            if not group.findings and symptom not in self._groups:
                yield finding(f"fails/{case.op}", kind=finding(f"character/{kind}"))
            yield from self._misspelling(example) if symptom == OTHER else [symptom]
        yield from needs(case, self.prober)
        also = [c for c in self._also.get(group, {}).values() if not c.isascii()]
        if others := tuple(c for c in also if c not in case.args["text"]):
            yield finding("fails/also-on", characters=others[:ALSO_NAMED])
        if (normalized := self._normalized(example)) is not None:
            yield finding("fails/normalizer", text=normalized)

    def _misspelling(self, outcome: Outcome) -> list[Finding]:
        case = outcome.case
        sides = [result.get("tokens") for result in (case.expected["result"], _result(outcome))]
        if not all(isinstance(ids, list) and self.vocabulary.unknown not in ids for ids in sides):
            return []
        changes = text_changes(*(self._spelt(case, ids or []) or "" for ids in sides))
        true = [change for change in changes if not is_refuted(change, self.passes)]
        return [change.inside(finding("in/spelling")) for change in true[:1]]

    def _normalized(self, outcome: Outcome) -> str | None:
        """The text after the right normalizer, if the port gives the right IDs for that."""
        case = outcome.case
        text = self.vocabulary.normalize(case.args["text"]) if case.op == "encode" else None
        tried = None if text is None else self.prober.vary(case, {"text": text})
        return text if tried and case.accepts(tried.got or {}) else None

    def _spelt(self, case: Case, tokens: list[Any]) -> str | None:
        return self.vocabulary.decode(case, tokens) if set(map(type, tokens)) <= {int} else None

    def _items(self, case: Case) -> list[Any]:
        if case.op == "decode":
            return list(case.args["tokens"])
        return re.findall(f"{self.vocabulary.added}|.", case.args["text"], re.DOTALL)

    def _family(self, case: Case, item: str | int) -> Family:
        if item not in self._families:
            text = item if isinstance(item, str) else self.vocabulary.decode(case, [item]) or "a"
            if re.fullmatch(self.vocabulary.added, text):
                self._families[item] = Kind.ADDED_TOKEN, None
            elif isinstance(item, str):
                self._families[item] = kind_of(item), script_of(item)
            else:  # a decoder treats a token by how it starts, such as with a space or ##
                self._families[item] = max(map(kind_of, text)), kind_of(text[0])
        return self._families[item]

    def _kind(self, case: Case) -> Kind:
        kinds = [self._family(case, item)[0] for item in self._items(case)]
        return Kind.LONG if len(kinds) > SMALL else max(kinds, default=Kind.LETTER)


def _request(case: Case, items: list[Any]) -> Json:
    return {"tokens": items} if case.op == "decode" else {"text": "".join(items)}


def _result(outcome: Outcome) -> Json:
    return dict((outcome.got or {}).get("result", {}))
