"""Figures that other people printed. They anchor the fixtures from outside: never regenerate them.

The Verdict and the instruction data: Sebastian Raschka, LLMs-from-scratch, chapters 2, 5 and 7.
The Queen of Spades: apphp/build-llm-with-php-book, sections 2.4 and 2.6.
"""

from hashlib import sha256

import pytest

# fmt: off
VERDICT_START = [
    40, 367, 2885, 1464, 1807, 3619, 402, 271, 10899, 2138, 257, 7026, 15632, 438, 2016, 257, 922,
    5891, 1576, 438, 568, 340, 373, 645, 1049, 5975, 284, 502, 284, 3285, 326, 11, 287,
]
QUEEN_START = [
    40, 198, 198, 1858, 373, 257, 2657, 2151, 379, 262, 9519, 286, 13596, 388, 709, 286, 262,
    18455, 28135, 13, 383, 890, 7374, 1755, 3804, 1497, 11071, 984, 3193, 11, 290, 340, 373,
]
WIDTHS = [
    61, 76, 73, 68, 65, 72, 80, 67, 62, 75, 62, 68, 67, 77, 69, 79, 71, 66, 83, 68, 80, 71, 69, 65,
    68, 60, 59, 69, 63, 65, 76, 66, 71, 91, 65, 64, 67, 66, 64, 65, 75, 89, 59, 88, 83, 83, 70, 65,
    74, 76, 67, 75, 83, 69, 67, 60, 60, 66, 80, 71, 61, 58, 71, 67, 68, 63, 87, 68, 64, 68, 71, 68,
    71, 61, 65, 67, 65, 64, 60, 72, 64, 70, 57, 72, 64, 68, 62, 74, 80, 68, 70, 91, 61, 66, 80, 81,
    74, 82, 63, 83, 68, 67, 77, 91, 64, 61, 75, 64, 66, 78, 66, 64, 83, 66, 74, 69,
]
# fmt: on


def encode(ask, text, encoding="gpt2"):
    return ask("encode", text=text, encoding=encoding, special="allow")["tokens"]


def pieces(ask, tokens):
    return [ask("decode", tokens=[token], encoding="gpt2")["text"] for token in tokens]


def batches(ask, text, length, batch_size, drop_last):
    sizes = {"max_length": length, "stride": length, "batch_size": batch_size}
    return ask(
        "pipeline", text=text, encoding="gpt2", drop_last=drop_last, seed=None, epochs=1, **sizes
    )


def rows_of_four(tokens):
    return [tokens[start : start + 4] for start in range(0, 32, 4)]


@pytest.fixture
def story(ask, golden):
    """A story's text from its golden IDs, so that these tests need no download."""

    def text(name):
        tokens = golden[f"texts/{name}/roundtrip"].args["tokens"]
        return ask("decode", tokens=tokens, encoding="gpt2")["text"]

    return text


def test_the_verdict(ask, story):
    text = story("the-verdict")
    tokens = encode(ask, text)
    assert (len(text), len(tokens)) == (20_479, 5_145)
    assert (tokens[:33], tokens[50:55]) == (VERDICT_START, [290, 4920, 2241, 287, 257])
    assert pieces(ask, tokens[:5]) == ["I", " H", "AD", " always", " thought"]

    full = batches(ask, text, 4, 8, drop_last=True)
    assert (full["window_count"], len(full["inputs"])) == (1_286, 160)
    assert full["inputs"][0] == rows_of_four(VERDICT_START)
    assert full["targets"][0] == rows_of_four(VERDICT_START[1:])
    kept = batches(ask, text, 4, 8, drop_last=False)["inputs"]
    assert (len(kept), len(kept[-1])) == (161, 6)


def test_the_verdict_split_by_characters(ask, story):
    train, validation = ask("split_text", text=story("the-verdict"), ratios=[0.9, 0.1])["parts"]
    for text, drop_last, count, tokens in ((train, True, 9, 4_608), (validation, False, 1, 512)):
        inputs = batches(ask, text, 256, 2, drop_last)["inputs"]
        assert (len(inputs), sum(len(row) for batch in inputs for row in batch)) == (count, tokens)


def test_the_verdict_with_a_bom_and_crlf(ask, story):
    saved = "\ufeff" + story("the-verdict").replace("\n", "\r\n")
    assert len(encode(ask, ask("read", hex=saved.encode().hex())["text"])) == 5_145


def test_the_queen_of_spades(ask, story):
    text = story("queen-of-spades")
    assert len(text.encode()) == 56_042
    digest = "2393acb8acbc8481fa0f61ae864fd94c2e0e86ce0582226dc564eab40fb3eac1"
    assert sha256(text.encode()).hexdigest() == digest
    tokens = encode(ask, text, "r50k_base")
    assert len(tokens) == 13_237  # the book's own copy gives 13,236: see docs/fixtures.md
    assert (tokens[:33], tokens[50:55]) == (QUEEN_START, [550, 1839, 11, 15063, 351])

    loaded = batches(ask, text, 4, 8, drop_last=True)
    assert loaded["window_count"] == 3_309
    assert loaded["inputs"][0] == rows_of_four(QUEEN_START)
    assert loaded["targets"][0] == rows_of_four(QUEEN_START[1:])
    single = ask("windows", tokens=tokens, max_length=1, stride=4)
    assert (single["inputs"][:2], single["targets"][:2]) == ([[40], [373]], [[198], [257]])
    grown = ask("contexts", input=tokens[50:54], target=tokens[51:55], encoding="r50k_base")
    assert [(context["text"], context["target_text"]) for context in grown["contexts"]] == [
        (" had", " won"),
        (" had won", ","),
        (" had won,", " ate"),
        (" had won, ate", " with"),
    ]


def test_small_examples(ask):
    first = ask("window", tokens=list(range(6)), max_length=3, stride=1, index=0)
    assert (first["input"], first["target"]) == ([0, 1, 2], [1, 2, 3])
    assert pieces(ask, encode(ask, "It was a bright cold day in April")[:3]) == ["It", " was", " a"]

    letters = {"<bos>": 0, "A": 1, "B": 2, "C": 3, "X": 5, "Y": 6, "<eos>": 7}
    sequences = [ask("lookup", vocabulary=letters, names=list(n))["tokens"] for n in ("ABC", "YXY")]
    rows = ask("sequences", vocabulary=letters, sequences=sequences, batch_size=1)["rows"]
    assert rows == [[[0, 1, 2, 3], [1, 2, 3, 7]], [[0, 6, 5, 6], [6, 5, 6, 7]]]
    assert ask("mask", size=3)["mask"] == [[True, False, False], [True, True, False], [True] * 3]


def test_the_alpaca_template(ask):
    start = (
        "Below is an instruction that describes a task. "
        "Write a response that appropriately completes the request.\n\n### Instruction:\nA"
    )
    for given, prompt in (("B", start + "\n\n### Input:\nB"), ("", start)):
        made = ask("instruction", entry={"instruction": "A", "input": given, "output": "C"})
        assert made == {"prompt": prompt, "text": prompt + "\n\n### Response:\nC"}


def test_collating(ask):
    items = [[0, 1, 2, 3, 4], [5, 6], [7, 8, 9]]
    assert ask("collate", items=items, pad_id=50256, ignore_index=-100, max_length=None) == {
        "inputs": [[0, 1, 2, 3, 4], [5, 6, 50256, 50256, 50256], [7, 8, 9, 50256, 50256]],
        "targets": [[1, 2, 3, 4, 50256], [6, 50256, -100, -100, -100], [8, 9, 50256, -100, -100]],
    }


def test_the_116_batch_widths(ask, third_party):
    loaded = ask(
        "instruction_batches",
        hex=third_party("instruction-data").hex(),
        ratios=[0.85, 0.1, 0.05],
        encoding="gpt2",
        max_length=1024,
        batch_size=8,
        drop_last=True,
        seed=123,
    )
    assert (loaded["sizes"], loaded["widths"]) == ([935, 110, 55], WIDTHS)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("\U00031350's", [172, 109, 235, 238, 338]),
        ("\u088f's", [156, 95, 237, 6, 82]),
        ("a \u180eb", [64, 28053, 254, 236, 65]),
        ("“a”", [447, 250, 64, 447, 251]),
        ("hi 🦒 ok", [5303, 12520, 99, 240, 12876]),
        ("a    b", [64, 220, 220, 220, 275]),
        ("###", [21017]),
        ("0,10,007", [15, 11, 940, 11, 25816]),
    ],
)
def test_texts_that_real_ports_got_wrong(ask, text, tokens):
    assert encode(ask, text) == tokens
