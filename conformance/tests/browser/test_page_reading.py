"""What the page shows: every script, masked targets, and the real sources."""

import re

from selenium.webdriver.common.keys import Keys

from tokenwindow import Instructions, Tokenizer, format_entry, read_entries

PHONE = (390, 844)


def test_a_character_stands_over_its_tokens(explained, mixed_text):
    page = explained(mixed_text)
    groups = page.each(
        "#strip .shared",
        "group => [...group.querySelectorAll('.whole, .token')].map(node => node.textContent)",
    )
    assert ["·😀", "·\\xf0\\x9f\\x98", "\\x80"] in groups
    assert ["你", "\\xe4\\xbd", "\\xa0"] in groups
    assert "bytes" in page.text("#bytes-legend")
    assert page.each("#readable") == [mixed_text.read_text("utf-8")]
    # The Arabic line starts at the right.
    assert page.box("#readable")["right"] - page.box("#readable mark")["right"] < 20


def test_a_users_text_stays_text(explained, mixed_text, entries):
    for source, place in ((mixed_text, "#strip"), (entries, ".template")):
        page = explained(source)
        page.each("details.more", "section => section.open = true")
        page.settle()
        assert page.run("() => [window.hit ?? null, document.images.length]") == [None, 0]
        assert "</script>" in page.each(place)[0] and "<img" in page.text("h1")


def test_each_row_shows_where_its_masking_starts(explained, entries):
    page = explained(entries, screen=PHONE)
    assert "The loss skips each target of -100" in page.text("main")
    assert 'ignored, so their text is in no row: "category"' in page.text("#warnings")
    lengths = page.facts["lengths"]
    assert max(lengths) - min(lengths) > 500
    for number, length in enumerate(lengths):
        row = f"#rows section:nth-child({number + 1})"
        page.scroll_to(row)
        if length == max(lengths):
            assert "nothing is masked" in page.text(row)
            continue
        assert f"masking starts at column {length}," in page.text(row)
        assert page.table(row)[0][-1] == str(length)
        assert page.ids(row)[2][1:] == [50256, -100]
        assert page.in_view(f"{row} td.masked") and page.in_view(f"{row} tr:last-child th")


def test_a_reader_chooses_the_template_and_masks_the_prompt(explained, root):
    path, row = root / "docs/examples/entries.jsonl", "#rows section:first-child"
    page = explained(path, screen=PHONE)
    assert "### Response:\n" in page.each(".template")[0] and -100 not in page.ids(row)[2][:2]
    page.find("#template").send_keys("alpaca")
    page.find("#mask-prompt").click()
    entries = read_entries(path)
    dataset = Instructions(entries, Tokenizer("gpt2"), template="alpaca", mask_prompt=True)
    targets = dataset.batch(range(len(entries)))[1]
    first = int((targets[0] != -100).argmax())
    assert page.each(".template") == [format_entry(entries[0], "alpaca")]
    assert page.ids(row)[2] == targets[0, first - 1 : first + 2].tolist()
    assert f"This batch has {(targets == -100).sum()} targets masked" in page.text("main")


def test_nothing_is_wider_than_a_phone(explained, mixed_text, entries):
    for source in (entries, mixed_text):
        page = explained(source, screen=(320, 568))
        page.each("details", "section => section.open = true")
        if source == mixed_text:
            page.find("#max-length-number").send_keys(Keys.END, "0")
        page.settle()
        assert page.overflow("html") == 0


def test_the_colours_follow_the_readers_scheme(explained):
    page = explained("the-verdict")
    [colour] = page.each("body", "body => getComputedStyle(body).backgroundColor")
    is_dark = int(re.findall(r"\d+", colour)[0]) < 128
    assert is_dark == (page.driver.name == "firefox")


def test_the_sources_are_the_real_files(explained, root):
    page = explained("the-verdict")
    page.open("code")
    assert "N is the number of tokens" in page.text("#code > p")
    shown = page.each(".sources pre")
    for path in ("python/tokenwindow_reference/windows.py", "php_port/src/Internal/Pattern.php"):
        assert (root / path).read_text("utf-8") in shown
