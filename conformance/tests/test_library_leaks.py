"""The library's `audit` tells a leak from chance on real text, for words and for letters."""

from types import SimpleNamespace

import pytest

import tokenwindow as tw

LETTERS = SimpleNamespace(
    encode=lambda text: list(text.encode()), decode=lambda ids: bytes(ids).decode(), max_id=127
)


@pytest.mark.parametrize(
    ("tokenizer", "length"),
    [*(("gpt2", length) for length in (1, 4, 16, 64)), (LETTERS, 16), (LETTERS, 64)],
)
def test_only_validation_that_was_cut_from_training_has_leaked(third_party, tokenizer, length):
    tokens = tw.as_tokenizer(tokenizer).encode(third_party("the-verdict").decode())
    train, validation = (tw.Windows(part, length, length) for part in tw.split(tokens, [0.9, 0.1]))
    assert tw.audit(train, validation, tokenizer).ok
    assert not tw.audit(tw.Windows(tokens, length, length), validation, tokenizer).ok
