"""Typing, clicking and tabbing, as a reader does."""

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.keys import Keys

PHONE = (320, 568)
CONTROLS = ("max-length", "stride", "batch-size", "index")


def test_the_page_says_why(explained):
    page = explained("the-verdict")
    text = page.text(".figures")
    assert "That leaves 5,140 tokens, enough for 1,285 steps of 4 (the stride)" in text
    assert "1 + 1,285 = 1,286" in text and "1,286 = 160 × 8 + 6" in text
    assert "That leaves 6 windows over" in text
    assert "The bar is the whole text" in page.text("#coverage-label")
    assert page.each("details.more", "section => section.open") == [False] * 4
    page.type("batch-size", 1000)
    assert page.each(".figures h2")[2] == "1 batch"


def test_a_box_is_left_alone_while_typing(explained):
    page = explained("the-verdict")
    page.type("max-length", 1024)
    page.find("#max-length-number").send_keys(Keys.HOME, Keys.DELETE, "2")
    assert (page.value("max-length"), page.number("windows")) == ("2024", 781)
    for wrong, kept in (("2.5", "2"), ("0", "2")):
        page.type("max-length", wrong)
        assert page.value("max-length") == wrong
        assert f"whole number, 1 or more. The page still uses {kept}." in page.text("#warnings")
    page.type("max-length", 4)
    page.type("index", 9999)
    assert (page.value("index"), page.text("#warnings")) == ("9999", "The last window is 1,285.")


def test_a_warning_stays_in_view_and_the_slider_recovers(explained):
    page = explained("the-verdict")
    page.scroll_to("#batch-title")
    page.type("max-length", 6000)
    assert "too short" in page.text("#warnings") and page.in_view("#warnings")
    page.find("#max-length").send_keys(Keys.HOME)
    assert (page.value("max-length"), page.text("#warnings")) == (
        "1",
        "The stride is above the length, so each step skips 2 tokens.",
    )


@pytest.mark.parametrize("typed", [256, 300, 6000])
def test_a_slider_can_go_back_to_what_was_typed(explained, typed):
    page = explained("the-verdict")
    page.type("max-length", typed)
    page.find("#max-length").send_keys(Keys.ARROW_LEFT * 2)
    assert int(page.value("max-length")) < typed
    page.find("#max-length").send_keys(Keys.ARROW_RIGHT * 2)
    assert page.value("max-length") == str(typed)


def test_a_pointer_reaches_the_last_window_on_a_phone(explained):
    page = explained("the-verdict", screen=(390, 844))
    page.scroll_to("#moving")
    for button, index in (("last", 1285), ("next", 1285), ("previous", 1284), ("first", 0)):
        page.find(f"#{button}-window").click()
        assert page.text("#window-title") == f"Window {index:,} starts at token {4 * index:,}"
    finger = ActionBuilder(page.driver, PointerInput("touch", "finger"), duration=0)
    finger.pointer_action.move_to(page.find("#coverage")).pointer_down().pointer_up()
    finger.perform()
    assert 630 < int(page.value("index")) < 655
    drag = ActionChains(page.driver, duration=0).click_and_hold(page.find("#coverage"))
    drag.move_by_offset(int(page.box("#coverage")["width"] / 2) + 2, 0).release().perform()
    assert page.value("index") == "1285"
    assert page.each("#strip .token")[-1] == page.each("#strip .target")[-1]


@pytest.mark.parametrize("screen", [(1200, 800), (390, 844)])
def test_a_link_brings_its_section_to_the_top(explained, screen):
    page = explained("the-verdict", screen=screen)

    def is_open_at_the_top(section):
        page.settle()
        below = page.box(section)["top"] - page.box("#controls")["bottom"]
        return page.find(section).get_property("open") and 0 <= below < 20

    page.find('nav [href="#mistakes"]').click()
    assert is_open_at_the_top("#mistakes")
    address = page.driver.current_url.replace("#mistakes", "#conventions")
    page.driver.get("about:blank")
    page.driver.get(address)
    assert is_open_at_the_top("#conventions")


def test_a_gap_has_one_account(explained):
    page = explained("the-verdict")
    page.type("stride", 5)
    assert page.number("skipped") == 0 and "No token is skipped" in page.text("#warnings")
    page.type("stride", 6)
    assert page.number("skipped") == 856 and "each step skips 1 token." in page.text("#warnings")


def test_coverage_by_keyboard(explained, short_text):
    page = explained(short_text)
    page.find("#stride").send_keys(Keys.ARROW_RIGHT * 3)
    assert [page.number(name) for name in ("windows", "skipped", "unused")] == [3, 4, 1]
    assert page.each("#strip .idle") == ["·f", "·g", "·m", "·n", "·t"]
    assert [len(row) for row in page.ids("#mask")] == [2, 3, 4, 5]


def test_a_double_click_near_the_strips_end_keeps_its_token(explained):
    page, token = explained("the-verdict"), '#strip [title$="position 121"]'
    page.scroll_to(token)
    before = page.box(token)
    ActionChains(page.driver, duration=0).double_click(page.find(token)).perform()
    assert (page.value("index"), page.box(token)) == ("30", before)


@pytest.mark.parametrize("screen", [(1200, 800), PHONE])
def test_each_label_stands_over_its_own_box(explained, screen):
    page = explained("the-verdict", screen=screen)
    for control in CONTROLS:
        label, box = page.box(f'[for="{control}-number"]'), page.box(f"#{control}-number")
        assert label["left"] == box["left"] and label["bottom"] <= box["top"] + 1
        assert len(page.text(f"#{control}-help")) > 30


def test_a_phone_has_room_to_read_and_shows_the_focus(explained):
    page = explained("the-verdict", screen=PHONE)
    assert page.box("#controls")["height"] < 70
    page.open("code")
    page.each(".stage > summary", "node => node.focus()")
    for _ in range(16):
        ActionChains(page.driver).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(
            Keys.SHIFT
        ).perform()
        top = page.run("() => document.activeElement.getBoundingClientRect().top")
        assert page.box("#controls")["bottom"] - 1 <= top < PHONE[1]


def test_each_row_of_the_mask_is_whole_on_a_phone(explained, saved):
    text = saved("recipe.txt", "My grandmother's recipe calls for extraordinarily ripe pears. " * 3)
    page = explained(text, screen=(390, 844))
    for length in (4, 9):
        page.type("max-length", length)
        page.scroll_to("#mask tr:last-child")
        cells = [f"#mask tr:last-child td:nth-of-type({at + 1})" for at in range(length + 1)]
        assert all(map(page.in_view, cells))


def test_a_long_text_draws_no_more_than_a_short_one(explained, long_text):
    page = explained(long_text, screen=PHONE)
    page.type("index", 187_499)
    assert page.text("#window-title") == "Window 187,499 starts at token 749,996"
    assert page.each("#index-number", "box => box.scrollWidth <= box.clientWidth") == [True]
    assert len(page.each("#strip .token")) < 200
