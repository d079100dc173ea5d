import json

import pytest
from rich.cells import cell_len

from tokenwindow import Tokenizer

SIZES = ["--max-length", 4, "--stride", 4, "--batch-size", 8]


def test_a_golden_name_works_offline_on_one_screen(cli, offline):
    done = cli("explain", "the-verdict", *SIZES, **offline)
    for words in (
        "5,145 tokens",
        "ceil((5,145 - 4) / 4)",
        "160 batches of 8 × 4",
        "6 windows left",
    ):
        assert words in done.text
    assert done.text.count("\n") <= 30
    assert "\x1b" not in done.text


def test_a_bom_and_crlf_change_nothing(cli, golden, tmp_path):
    text = Tokenizer().decode(golden["texts/the-verdict/roundtrip"].args["tokens"])
    outputs = []
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        (tmp_path / "story.txt").write_bytes(saved.encode())
        shown = cli("explain", "story.txt", *SIZES, "--html", "page.html").text
        outputs.append((shown, (tmp_path / "page.html").read_bytes()))
    assert outputs[0] == outputs[1]
    assert "1,286 windows" in outputs[0][0]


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
def test_an_unfit_file_gets_one_line(cli, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "story.txt").write_bytes(content)
    done = cli("explain", "story.txt")
    assert (done.returncode, done.text.count("\n")) == (2, 1)
    assert cause in done.text and "story.txt" in done.text


@pytest.mark.parametrize(
    ("sizes", "windows", "warning"),
    [
        (["--max-length", 10], 0, "too short"),
        (["--max-length", 2, "--stride", 5, "--batch-size", 1], 2, "above the length"),
        (["--max-length", 2], 4, "no full batch"),
    ],
)
def test_warnings_from_standard_input_as_json(cli, sizes, windows, warning):
    facts = json.loads(cli("explain", "-", "--json", *sizes, stdin=b"a b c d e f g h i j").stdout)
    assert (facts["tokens"], facts["windows"], len(facts["warnings"])) == (10, windows, 1)
    assert warning in facts["warnings"][0]


def test_a_narrow_terminal_and_hostile_text(cli):
    text = "\x1b[2J[red]語\u202e " * 40
    done = cli("explain", "--max-length", 64, stdin=text.encode(), COLUMNS="40")
    assert max(map(cell_len, done.text.splitlines())) <= 40
    assert not set("\x1b\u202e") & set(done.text)


def test_colour_follows_no_color(cli):
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm"}
    assert "\x1b[36m" in cli("explain", "digits", **terminal, NO_COLOR="").text
    assert "36m" not in cli("explain", "digits", **terminal, NO_COLOR="1").text


def test_instructions_show_template_padding_and_masks(cli, root):
    done = cli("explain", root / "docs/examples/entries.jsonl", "--html", "page.html")
    for words in ("4 entries", "### Response:", "<|endoftext|>", "-100", "no full batch"):
        assert words in done.text


def test_the_page_never_replaces_the_input(cli, tmp_path):
    (tmp_path / "story.txt").write_text("precious")
    assert cli("explain", "story.txt", "--html", "./story.txt").returncode == 2
    assert (tmp_path / "story.txt").read_text() == "precious"
