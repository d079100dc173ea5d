"""What a mistake is tried on: the start of the reader's text, and the sizes."""

from dataclasses import dataclass
from typing import Any

from tokenwindow_reference.tables import ENCODINGS

from ...protocol.messages import Json
from ..cutters import Cutter
from ..subject import DEFAULT_ENCODING, Subject


@dataclass(frozen=True)
class Setup:
    saved: bytes
    text: str
    tokens: list[int]
    entries: list[dict[str, str]]
    cutter: Cutter
    has_all_text: bool
    has_all_tokens: bool
    is_token_file: bool
    max_length: Any  # None, for entries with no limit
    stride: Any  # None, for entries
    batch_size: int
    template: str
    mask_prompt: bool

    @classmethod
    def of(cls, subject: Subject, facts: Json, most_characters: int, most_tokens: int) -> "Setup":
        """The reference is plain and slow, so a long text is cut short."""
        tokens = [] if subject.entries else subject.tokens[:most_tokens].tolist()
        has_all_tokens = bool(subject.entries) or len(tokens) == len(subject.tokens)
        text = (
            "\n".join(subject.documents) if subject.text else subject.cutter.legend.decode(tokens)
        )
        saved = subject.saved or text.encode()
        if is_cut := max(len(text), len(subject.text or "")) > most_characters:
            saved = saved[:most_characters].decode(errors="ignore").encode()
        is_token_file = subject.text is None
        return cls(
            saved,
            text[:most_characters],
            tokens,
            subject.entries,
            subject.cutter,
            has_all_text=not is_cut and (has_all_tokens or not is_token_file),
            has_all_tokens=has_all_tokens,
            is_token_file=is_token_file,
            max_length=facts["max_length"],
            stride=facts.get("stride"),
            batch_size=facts["batch_size"],
            template=subject.template,
            mask_prompt=facts.get("mask_prompt", False),
        )

    @property
    def encoding(self) -> str:
        """The reference knows only the listed encodings."""
        return self.cutter.name if self.cutter.name in ENCODINGS else DEFAULT_ENCODING

    @property
    def scope(self) -> str:
        return "this text" if self.has_all_text else f"the first {len(self.text):,} characters"
