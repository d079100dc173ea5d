"""A user's own small vocabulary: names, with the IDs that the user gave them (Q1)."""

from collections.abc import Mapping, Sequence

from . import checks
from .errors import InvalidArgument, UnknownToken
from .tokenizer import Tokens


class Vocabulary:
    """
    >>> Vocabulary({"<bos>": 0, "A": 1, "B": 2, "<eos>": 7}).encode(["B", "A"])
    [2, 1]
    """

    def __init__(self, ids: Mapping[str, int]) -> None:
        if not isinstance(ids, Mapping) or not {"<bos>", "<eos>"} <= ids.keys():
            raise InvalidArgument("a vocabulary maps names to IDs, <bos> and <eos> among them")
        self._ids = {name: checks.token_id(f"the ID of {name!r}", ids[name]) for name in ids}
        self._names: dict[int, str] = {}
        for name, token in self._ids.items():
            if self._names.setdefault(token, checks.string("a name", name)) != name:
                raise InvalidArgument(f"{self._names[token]!r} and {name!r} share ID {token}")
        self.bos, self.eos = self._ids["<bos>"], self._ids["<eos>"]

    def encode(self, names: Sequence[str]) -> list[int]:
        names = [checks.string("a name", name) for name in checks.listed("names", names)]
        try:
            return [self._ids[name] for name in names]
        except KeyError as error:
            at = names.index(error.args[0])
            raise UnknownToken(f"{error} at position {at} is not in the vocabulary") from None

    def decode(self, tokens: Tokens) -> str:
        """The names, with a space between them."""
        ids = checks.integers("tokens", tokens)
        self.check(ids, "the tokens")
        return " ".join(self._names[token] for token in ids)

    def name_of(self, token: int) -> str | None:
        return self._names.get(token)

    def check(self, tokens: list[int], place: str) -> None:
        for at, token in enumerate(tokens):
            if token not in self._names:
                raise UnknownToken(f"{place}: ID {token} at position {at} is not in the vocabulary")
