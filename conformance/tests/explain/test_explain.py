"""The walk through a text or a file of entries, in the terminal."""

import json
import re

import pytest
from rich.cells import cell_len

from tokenwindow import Instructions, Tokenizer, read_entries

SIZES = ["--max-length", 4, "--stride", 4, "--batch-size", 8]
DOLLY = {
    "instruction": "Name it.",
    "context": "The Wren sails.",
    "response": "Wren",
    "category": "qa",
}


def test_a_golden_name_works_offline_on_one_screen(cli, offline):
    done = cli("explain", "the-verdict", *SIZES, **offline)
    for words in (
        "5,145 tokens",
        "5,140 tokens, enough for 1,285 steps of 4 (the stride)",
        "ceil((tokens - length) / stride) = ceil((5,145 - 4) / 4)",
        "160 batches of 8 × 4",
        "1,286 = 160 × 8 + 6",
        "6 windows left",
    ):
        assert words in " ".join(done.text.split())
    assert done.text.count("\n") <= 30
    assert "\x1b" not in done.text


def test_the_json_keeps_its_first_keys(facts):
    row = {"input": [64, 275], "target": [275, 269]}
    row |= {"input_pieces": ["a", "·b"], "target_pieces": ["·b", "·c"]}
    assert facts("--max-length", 2, "--batch-size", 1, stdin="a b c d") == {
        **{"format": 1, "name": "standard input", "kind": "text", "encoding": "gpt2"},
        **{"max_length": 2, "stride": 2, "batch_size": 1, "characters": 7, "tokens": 4},
        **{"windows": 1, "batches": 1, "dropped_windows": 0, "rows": [row], "warnings": []},
        **{"unused_tokens": 1, "skipped_tokens": 0, "repeated_tokens": 0},
        "contexts": [
            {"tokens": [64], "target": 275, "text": "a", "target_text": " b"},
            {"tokens": [64, 275], "target": 269, "text": "a b", "target_text": " c"},
        ],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        ("text".encode("utf-16"), "UTF-16"),
        ("text".encode("utf-16-be"), "UTF-16"),
        (b"caf\xe9", "not UTF-8 at byte 3"),
    ],
)
def test_an_unfit_file_gets_one_line(refusal, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "story.txt").write_bytes(content)
    message = refusal("story.txt")
    assert cause in message and "story.txt" in message


@pytest.mark.parametrize(
    ("sizes", "windows", "warning"),
    [
        (["--max-length", 10], 0, "too short"),
        (["--max-length", 2, "--stride", 5, "--batch-size", 1], 2, "above the length"),
        (["--max-length", 2], 4, "no full batch"),
    ],
)
def test_warnings(facts, sizes, windows, warning):
    found = facts("-", *sizes, stdin="a b c d e f g h i j")
    assert (found["tokens"], found["windows"], len(found["warnings"])) == (10, windows, 1)
    assert warning in found["warnings"][0]


@pytest.mark.parametrize(
    ("stride", "skipped", "warning"), [(5, 0, "No token is skipped."), (7, 4, "skips 2 tokens.")]
)
def test_the_warning_of_a_gap_agrees_with_the_count(facts, stride, skipped, warning):
    found = facts("--stride", stride, "--batch-size", 1, stdin=" a" * 20)
    assert found["skipped_tokens"] == skipped and found["warnings"][0].endswith(warning)


@pytest.mark.parametrize(
    "more",
    [[], ["--encoding=gpt2", "--encoding=words", "--convention=lm-eval", "--fault=index-as-start"]],
)
def test_a_narrow_terminal_and_text_with_controls(shown, more):
    text = shown("--max-length", 64, *more, stdin="\x1b[2J[red]語\u202e " * 40, COLUMNS="40")
    assert max(map(cell_len, text.splitlines())) <= 40
    assert not set("\x1b\u202e") & set(text)


def test_colour_follows_no_color(shown):
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm"}
    assert "\x1b[36m" in shown("digits", **terminal, NO_COLOR="")
    assert "36m" not in shown("digits", **terminal, NO_COLOR="1")


def test_a_character_stands_over_its_tokens(shown):
    lines = shown(stdin="Hi😀你好").splitlines()
    at = next(at for at, line in enumerate(lines) if "\\xf0\\x9f\\x98" in line)
    above, pieces = lines[at - 1], lines[at]
    assert above.split() == ["😀", "😀", "你"]
    assert cell_len(above[: above.index("你")]) == pieces.index("\\xe4")
    assert "    Hi😀你" in lines


def test_instructions_show_template_padding_and_masks(prose, root):
    text = prose(root / "docs/examples/entries.jsonl")
    for words in (
        "4 entries",
        "### Response:",
        "The loss skips each target of -100",
        "no full batch",
    ):
        assert words in text
    assert "row 3 39 tokens: masking starts at column 39, and covers 5 targets" in text


@pytest.mark.parametrize("template", ["book", "alpaca"])
@pytest.mark.parametrize("length", [30, 42, 100])
def test_a_template_and_a_masked_prompt_give_the_librarys_rows(facts, root, template, length):
    path = root / "docs/examples/entries.jsonl"
    found = facts(path, "--template", template, "--mask-prompt", "--max-length", length)
    options = {"template": template, "mask_prompt": True, "unscored": "keep"}
    batch = Instructions(read_entries(path), Tokenizer("gpt2"), length, **options).batch(range(4))
    for side, rows in zip(("input", "target"), batch, strict=True):
        assert [row[side] for row in found["rows"]] == rows.tolist()
    assert ("4 rows with nothing to score" in found["warnings"][-1]) == (length == 30)


@pytest.mark.parametrize(
    ("length", "words"),
    [(44, "Each row keeps one"), (39, "of these 4 rows"), (30, "cannot teach the model to stop")],
)
def test_a_cut_row_is_not_said_to_keep_its_end(prose, root, length, words):
    text = prose(root / "docs/examples/entries.jsonl", "--max-length", length)
    assert words in text and ("Each row keeps" in text) == (length == 44)


def test_keys_are_mapped_and_the_ignored_ones_are_listed(facts, refusal, tmp_path):
    (tmp_path / "dolly.jsonl").write_text(json.dumps(DOLLY))
    message = refusal("dolly.jsonl")
    assert '"response"' in message and "--key output=response" in message

    found = facts("dolly.jsonl", "--key", "output=response")
    assert found["ignored_keys"] == ["context", "category"]
    assert '"context", "category"' in found["warnings"][-1]

    found = facts("dolly.jsonl", "--key", "output=response", "--key", "input=context")
    assert found["template"].endswith("### Input:\nThe Wren sails.\n\n### Response:\nWren")
    assert found["ignored_keys"] == ["category"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["dolly.jsonl", "--key", "input=contxt"], 'has the key "contxt"'),
        (["dolly.jsonl", "--key", "context=input"], "FIELD=KEY"),
        (["dolly.jsonl", "--convention", "book"], "--as text"),
        (["digits", "--key", "input=context"], "--as instructions"),
        (["digits", "--template", "alpaca"], "--as instructions"),
        (["digits", "--mask-prompt"], "--as instructions"),
        (["digits", "--width", "4"], "--as tokens"),
        (["digits", "--end-of-text", "x"], "--tokenizer"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(refusal, tmp_path, arguments, cause):
    (tmp_path / "dolly.jsonl").write_text(json.dumps(DOLLY))
    assert cause in refusal(*arguments)


def test_the_tutorials_excerpts_are_real(shown, root, monkeypatch):
    monkeypatch.chdir(root / "docs/examples")
    page = (root / "docs/tutorial.md").read_text("utf-8")
    excerpts = re.findall(
        r"```sh\ntokenwindow explain ([^\n]*)\n```\n\n```text\n(.*?)```", page, re.S
    )
    assert len(excerpts) == 5
    for arguments, excerpt in excerpts:
        assert excerpt in shown(*arguments.split())
