"""What an audit found, as data."""

from dataclasses import asdict, dataclass
from typing import Any

from ...recordings.recording import TRAINING, VALIDATION
from ..evidence import Evidence
from ..findings import Finding, Place
from ..laws.mask import modes_seen
from ..source.coverage import Account
from ..source.origins import Origin
from ..turns import ASSISTANT, OTHER, USER
from .examples import NAMED, ShownRow, row_of

FORMAT = 1
BEFORE, AFTER = 12, 8  # the tokens shown around the place of a finding


@dataclass(frozen=True, repr=False)
class Report:
    name: str
    findings: list[Finding]
    not_checked: list[str]
    evidence: Evidence
    account: Account | None
    rows: dict[Place, ShownRow]  # the first is a sample
    origins: dict[Place, Origin]

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "fault"]

    @property
    def failure(self) -> str | None:
        """Why the recorded command broke off, if it did."""
        return self.evidence.recording.failure

    @property
    def exit_status(self) -> int:
        if self.faults:
            return 1
        return 2 if self.failure else 0

    @property
    def ok(self) -> bool:
        return not self.exit_status

    def __bool__(self) -> bool:
        """So that `assert audit_pipeline(...)` cannot pass on a report of faults."""
        return self.ok

    def __repr__(self) -> str:
        from .screen import lines

        return "\n".join(text for text, _ in lines(self))

    def excerpt(self, place: Place) -> str:
        row, legend = self.rows.get(row_of(place)), self.evidence.known.legend
        if row is None:
            return ""
        if place.column is None:
            start = row.is_padding.index(False) if False in row.is_padding else 0
            return row.text(legend, start, start + BEFORE + AFTER)
        stop = place.column + AFTER
        while row.is_padding[stop - 1 : stop + 1] == [True, True]:  # it shows as one count
            stop += 1
        return row.text(legend, place.column - BEFORE, stop)

    def statistics(self) -> dict[str, Any]:
        evidence = self.evidence
        totals, seen = evidence.totals, evidence.seen
        steps = dict.fromkeys((TRAINING, *evidence.splits), 0)
        for (split, _, _), last in evidence.last_steps.items():
            steps[split] = max(steps[split], last + 1)
        modes = modes_seen(evidence)
        roles = [role for role in (OTHER, USER, ASSISTANT) if totals[f"{role} tokens"]]
        return {
            "steps": steps[TRAINING],
            "validation_steps": steps.get(VALIDATION, 0),
            "ranks": evidence.recording.ranks,
            "loss_seen": bool(totals["form loss"]),
            **{key: totals[key] for key in ("rows", "sequences", "tokens")},
            "scored": totals["scored"],
            "tokens_with_targets": totals["text with targets"],
            "padding": totals["tokens"] - totals["text"],
            "cut_sequences": totals["cut"] if evidence.known.ends else None,
            "cut_answers": seen["answer cut"].count,
            "template": evidence.template and evidence.template.name,
            "mode": max(modes, key=modes.__getitem__) if any(modes.values()) else None,
            "roles": {
                r: {key: totals[f"{r} {key}"] for key in ("tokens", "scored")} for r in roles
            },
        }

    def as_json(self) -> dict[str, Any]:
        account = self.account
        return {
            "format": FORMAT,
            "command": "audit",
            "name": self.name,
            "exit_status": self.exit_status,
            "findings": list(map(self._finding_json, self.findings)),
            "not_checked": self.not_checked,
            "statistics": self.statistics(),
            "source": account and {"unit": account.unit, **account.shares},
        }

    def _finding_json(self, finding: Finding) -> dict[str, Any]:
        examples: list[dict[str, Any]] = [{"text": detail} for detail in finding.details]
        for place in finding.places[:NAMED]:
            origin = self.origins.get(place)
            examples.append(
                asdict(place) | {"text": self.excerpt(place), "source": origin and origin.name}
            )
        words = {key: getattr(finding, key) for key in ("summary", "cause", "effect", "fix")}
        head = {"kind": finding.kind, "severity": finding.severity, "count": int(finding.count)}
        return head | words | {"examples": examples}
