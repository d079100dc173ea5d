"""Each comparison on the page. Its figures must be those of the command."""

import json

import pytest
from click.testing import CliRunner

from tokenwindow_conformance.commands.explain import explain
from tokenwindow_conformance.explain.mistakes import IN_PLAIN_WORDS
from tokenwindow_conformance.faults import catalogue
from tokenwindow_reference.tables import CONVENTIONS

PHONE = (390, 844)
SCORES = ("stride", "rows", "once", "repeatedly", "never")
EVERYTHING = (
    "the-verdict",
    *("--max-length=5", "--stride=3", "--batch-size=7"),
    *("--encoding=gpt2", "--encoding=characters"),
    *(f"--convention={name}" for name in CONVENTIONS),
    *(f"--fault={name}" for name in IN_PLAIN_WORDS if catalogue()[name].rule[0] == "W"),
    "--fault=crlf-kept",
)


def test_tokenizers_follow_the_controls(explained):
    page = explained("the-verdict", screen=PHONE)
    page.open("tokenizers")
    assert page.table("#tokenizer-counts")[1:] == [
        ["gpt2", "50,257", "5,145", "1,286", "160"],
        ["characters", "62", "20,479", "5,119", "639"],
        ["words", "1,130", "4,690", "1,172", "146"],
    ]
    page.type("stride", 1)
    assert page.table("#tokenizer-counts")[1][3:] == ["5,141", "642"]
    first = page.table("#aligned")
    page.scroll_to("#next-passage")
    page.find("#next-passage").click()
    gpt2, characters, _ = page.table("#aligned table:first-child")
    assert gpt2 != first[0] and gpt2[1:] == characters[1:]


def test_a_passage_wraps_and_its_differences_are_marked(explained):
    page = explained("the-verdict", screen=PHONE)
    page.open("tokenizers")
    assert '"words" gives the fewest tokens' in page.text("#tokenizers > p")
    assert page.overflow("#aligned") == 0
    marked = page.each("#aligned tr:last-child .differs")
    assert {"HAD", "Gisburn"} <= set(marked) and "always" not in marked


def test_named_comparisons_are_open_and_equal_the_commands(explained):
    page = explained(*EVERYTHING)
    assert page.each("details.more", "section => section.open") == [True, True, True, False]
    assert [row[0] for row in page.table("#aligned table:first-child")] == ["gpt2", "characters"]
    figures = page.facts["conventions"]["figures"]
    expected = [[row["name"], *(f"{row[key]:,}" for key in SCORES)] for row in figures]
    assert page.table("#convention-counts")[1:] == expected
    assert page.each("#convention-terms b") == [row["says"] for row in figures]
    for place in ("start", "end"):
        times = [[row["name"], *map(str, row[place])] for row in figures]
        assert page.table(f"#scored-{place}")[1:] == times
    for fault in page.facts["faults"][:-1]:
        live = page.run("name => liveMistake(name)", fault["name"])
        assert live["verdict"] == fault["verdict"]
        assert live["trial"]["summary"] == fault["trial"]["summary"]
        assert ids_and_marks(live["trial"]) == ids_and_marks(fault["trial"])
    page.choose("crlf-kept")
    assert "It shows with this text saved with Windows line ends" in page.text("#trial")


def ids_and_marks(trial):
    return [
        [(cell["id"], cell["differs"]) for cell in line["cells"] or []] for line in trial["lines"]
    ]


def test_a_reader_chooses_conventions(explained, short_text):
    page = explained(short_text, screen=PHONE)
    page.open("conventions")
    for name in ("lm-eval", "litgpt"):
        page.find(f'#conventions [value="{name}"]').send_keys(" ")
    page.type("stride", 2)
    assert page.table("#convention-counts")[1:] == [
        ["book", "2", "8", "4", "14", "2"],
        ["litgpt", "5", "4", "16", "0", "4"],
        ["huggingface", "4", "5", "15", "0", "5"],
    ]
    assert "".join(page.table("#scored-start")[2][1:]) == "011110111101"


def test_long_rows_are_told_apart_in_words_and_where_they_meet(explained):
    page = explained("the-verdict")
    page.open("conventions")
    page.type("max-length", 256)
    page.type("stride", 512)
    options = ("--max-length=256", "--stride=512", "--convention=lm-eval", "--json")
    done = CliRunner().invoke(explain, ["the-verdict", *options])
    book, lm_eval = json.loads(done.stdout)["conventions"]["figures"]
    said = page.each("#convention-terms b")
    assert [said[0], said[2]] == [book["says"], lm_eval["says"]]
    assert "the first token of 19 later rows" in said[1]
    assert [row[1:4] for row in page.table("#scored-seam")[1:3]] == [list("110"), list("101")]


@pytest.mark.parametrize("screen", [PHONE, (320, 568)])
def test_the_never_column_is_in_view_on_a_phone(explained, screen):
    page, never = explained("the-verdict", screen=screen), "#convention-counts td:last-child"
    page.open("conventions")
    page.scroll_to(never)
    assert page.in_view(never) and page.overflow(":has(> #convention-counts)") == 0


def test_a_mistake_that_was_run_once_says_so_first(explained):
    page = explained("the-verdict")
    page.open("mistakes")
    assert not page.find("#not-live").is_displayed()
    page.choose("full-last-batch-dropped")
    page.type("batch-size", 2)
    assert "The controls do not change" in page.text("#not-live")
    assert page.box("#not-live")["bottom"] <= page.box("#mistake-terms")["top"]
    assert "these settings" not in page.text("#trial")
    assert "That run hid the mistake" in page.text("#trial")


def test_an_off_by_one_is_found_by_its_plain_name(explained):
    page = explained("the-verdict")
    page.open("mistakes")
    assert "The loop makes one window too many" in page.each('[label="Off by one"] option')
    page.choose("one-window-too-many")
    assert "For it to show, the stride must divide" in page.text("#trial")


def test_a_hidden_mistake_offers_settings_that_show_it(explained):
    page = explained("the-verdict", screen=PHONE)
    page.open("mistakes")
    page.choose("stride-ignored")
    assert "hide the mistake" in page.text("#trial")
    assert "wrong:" in page.text("#changes") and "In training" in page.text("#mistake-terms")
    page.scroll_to("#trial button")
    page.find("#trial button").click()
    assert page.value("stride") == "3" and "hide" not in page.text("#trial")
    assert page.ids("#trial")[:2] == [[1464, 1807, 3619, 402], [1807, 3619, 402, 271]]


def test_every_listed_mistake_can_be_seen(explained, entries):
    script = """option => {
        byId("mistake").value = option.value;
        byId("mistake").dispatchEvent(new Event("change"));
        document.querySelector("#trial button")?.click();
        const marked = document.querySelectorAll("#trial td:is(.right, .wrong, .idle)").length;
        if (data.tokens) choose({ length: 4, stride: 4 });
        return [option.value, marked];
    }"""
    for source, least in (("the-verdict", 25), (entries, 5)):
        page = explained(source)
        page.open("mistakes")
        marked = dict(page.each("#mistake option", script))
        assert len(marked) > least and all(marked.values()), marked
