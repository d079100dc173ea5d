"""A user's text with its IDs, which can name a token and find it in the text."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from tokenwindow import Tokenizer, TokenWindowError
from tokenwindow_reference.tables import ENCODINGS

from ..fixtures.users_texts import Text
from .witness import Witness


@dataclass(eq=False)
class Tokenized:
    text: Text
    tokens: list[int]
    encoding: str | None
    witness: Witness | None = None  # None where the IDs are ours

    @cached_property
    def known(self) -> Tokenizer | None:
        """Our own tokenizer, if these IDs spell the text in it: a port can give any name."""
        try:
            ours = Tokenizer(self.encoding if self.encoding in ENCODINGS else "gpt2")
            return ours if ours.decode(self.tokens) == self.text.content else None
        except TokenWindowError:
            return None

    @property
    def has_names(self) -> bool:
        return bool(self.known or (self.witness and "decode" in self.witness.greeting.ops))

    def name_of(self, token: object) -> str | None:
        if type(token) is not int or token < 0 or not self.has_names:
            return None
        if self.known:
            return self.known.name_of(token)
        assert self.witness
        reply = self.witness.ask("decode", {"tokens": [token], "encoding": self.encoding})
        name = reply.answer.get("result", {}).get("text")
        return name if isinstance(name, str) else None

    def offset_of(self, position: int) -> int:
        """Where in the text the token at this position starts, or the word that holds it."""
        if self.known:
            return len(self.known.decode_bytes(self.tokens[:position]).decode(errors="ignore"))
        # A tokenizer may drop or change characters, so only its own counts can place a token.
        cuts = [match.start() for match in re.finditer(r"^|(?<=\S) ", self.text.content, re.M)]
        return cuts[max(0, bisect_right(cuts, position, key=self._count_up_to) - 1)]

    def _count_up_to(self, end: int) -> int:
        assert self.witness
        args = {"text": self.text.content[:end], "encoding": self.encoding, "special": "allow"}
        return len(self.witness.ask("encode", args).tokens or [])
