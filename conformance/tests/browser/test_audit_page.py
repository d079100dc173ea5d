"""The page of `audit`: browsing rows, and filtering them by finding."""

import json

import pytest
from click.testing import CliRunner
from selenium.webdriver.support.select import Select

from tokenwindow import Tokenizer
from tokenwindow_conformance.commands.audit import audit

from .conftest import MARKUP

PHONE = (390, 844)
END = 50256
UNSCORED, PADDING_SCORED, LONG = (3, 17), 12, 20  # steps


def batch(step):
    text = f"Trip {step}: 你好\n{MARKUP}" + " The ferry leaves." * (250 if step == LONG else 0)
    ids = [*Tokenizer("gpt2").encode(text), END]
    labels = [-100] * len(ids) if step in UNSCORED else ids
    return {
        "input_ids": ids + [END] * 5,
        "labels": labels + [END if step in (PADDING_SCORED, LONG) else -100] * 5,
        "attention_mask": [1] * len(ids) + [0] * 5,
    }


def audited(path, *options):
    page, report = path.with_name("page.html"), path.with_name("report.json")
    words = [str(word) for word in (path, *options, "--html", page, "--json", report)]
    CliRunner().invoke(audit, words, catch_exceptions=False)
    return page.as_uri(), json.loads(report.read_text())


@pytest.fixture(scope="session")
def run(saved):
    lines = "\n".join(json.dumps(batch(step)) for step in range(25))
    return audited(saved("<img src=x>.jsonl", lines), "--encoding=gpt2")


def steps(page):
    return page.each("#list h3", "name => +name.textContent.match(/step (\\d+)/)[1]")


def test_rows_are_browsed_and_filtered_on_a_phone(opened, run):
    page = opened(*run, screen=PHONE)
    assert [found["kind"] for found in page.facts["findings"]] == [
        "nothing-scored",
        "padding-scored",
    ]
    assert page.each("#not-checked li") == page.facts["not_checked"]
    assert (steps(page), page.each("#list .tag")) == (list(range(10)), ["nothing-scored"])

    page.find('[data-finding="0"]').click()
    assert steps(page) == list(UNSCORED) and not page.each("#list .input")
    assert page.in_view("#list h3") and page.text("#count") == "1 to 2 of 2 rows"

    Select(page.find("#filter")).select_by_value("")
    for _ in range(2):
        page.find("#next").click()
    assert steps(page) == list(range(20, 25)) and not page.find("#next").is_enabled()
    assert page.in_view("#list h3") and page.overflow("html") == 0


def test_a_long_row_opens_at_its_finding(opened, run):
    page, row = opened(*run, screen=(320, 568)), "#list section:last-child"
    Select(page.find("#filter")).select_by_value("1")
    assert steps(page) == [PADDING_SCORED, LONG]
    assert page.each("#list .marked") == ["<|endoftext|> ×5"] * 2
    assert len(page.each(f"{row} .token")) < 100
    page.scroll_to(f"{row} button")
    page.find(f"{row} button").click()
    assert len(page.each(f"{row} .token")) == sum(batch(LONG)["attention_mask"]) + 1
    assert page.overflow("html") == 0


def test_a_users_text_stays_text_and_can_be_read(opened, run):
    page = opened(*run)
    assert page.run("() => [window.hit ?? null, document.images.length]") == [None, 0]
    assert "<img" in page.text("h1") and "</script>" in page.each(".row")[0]
    assert page.each("#list section:first-child .whole") == ["你", "好"]
    page.scroll_to("#list .token")
    page.find("#list .token").click()
    first, second = batch(0)["input_ids"][:2]
    assert f"(ID {first}); its target is" in page.text("#token")
    assert page.text("#token").endswith(f"(ID {second})")


def test_a_wrong_target_stands_under_its_input(opened, saved):
    line = json.dumps({"input_ids": [1, 2, 3, 4, 5], "targets": [3, 4, 5, 6, 7]})
    page = opened(*audited(saved("run.jsonl", line)))
    assert "fault: shift" in page.text(".finding")
    assert page.each("#list .token small")[:4] == ["→ 3", "→ 4", "→ 5", "→ 6"]


def test_rows_with_no_targets_are_not_passed_off_as_masked(opened, saved):
    page = opened(*audited(saved("run.jsonl", '{"input_ids": [1, 2, 3]}')))
    assert page.each("#list .token") == ["1", "2", "3"]
    assert "cannot show what is scored" in page.text("#no-targets")
