"""What the laws found."""

from dataclasses import dataclass, field

from ...audit.findings import Finding


@dataclass
class Laws:
    held_to: list[str] = field(default_factory=list)  # what was run
    not_run: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    stories: dict[str, tuple[int, int, int]] = field(
        default_factory=dict
    )  # windows, length, stride

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "fault"]
