"""A user's own small vocabulary: names, with the IDs that the user gave them (Q1)."""

from ..checks import require, require_ids
from ..errors import InvalidArgument, UnknownToken

BOS, EOS = "<bos>", "<eos>"


class Vocabulary:
    def __init__(self, ids: dict[str, int]) -> None:
        require(dict, vocabulary=ids)
        require_ids(list(ids.values()))
        self.ids = ids
        self.names = {token: name for name, token in ids.items()}
        if len(self.names) != len(ids) or BOS not in ids or EOS not in ids:
            raise InvalidArgument(f"a vocabulary needs {BOS}, {EOS} and an ID for each name alone")
        self.bos, self.eos = ids[BOS], ids[EOS]

    def encode(self, names: list[str]) -> list[int]:
        require(list, names=names)
        for name in names:
            require(str, name=name)
        for position, name in enumerate(names):
            if name not in self.ids:
                raise UnknownToken(f"{name!r} at position {position} is not in the vocabulary")
        return [self.ids[name] for name in names]
