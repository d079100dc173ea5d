"""Growing contexts: the predictions that one window asks for (G1, G2)."""

from dataclasses import dataclass

from ..checks import require_integers
from ..errors import InvalidArgument
from ..tokenizer import Tokenizer
from ..windows import Row


@dataclass
class Context:
    tokens: list[int]
    target: int
    text: str
    target_text: str


def growing_contexts(window: Row, tokenizer: Tokenizer) -> list[Context]:
    inputs, targets = window
    require_integers(inputs)
    require_integers(targets)
    if len(inputs) != len(targets):
        raise InvalidArgument(f"an input of {len(inputs)} IDs has a target of {len(targets)}")
    contexts = []
    for position, target in enumerate(targets):
        seen = inputs[: position + 1]
        contexts.append(Context(seen, target, tokenizer.decode(seen), tokenizer.decode([target])))
    return contexts
