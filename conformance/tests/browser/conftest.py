"""The pages of `explain` and `audit`, in headless Chromium and Firefox, through WebDriver."""

import json
from functools import cache

import pytest
from click.testing import CliRunner

from tokenwindow_conformance.commands.explain import explain

from .browsers import chromium, firefox
from .page import Page

DESKTOP = (1200, 800)
MARKUP = "</script><!--<script>window.hit=1</script><img src=x onerror=window.hit=1>"
WATCH = """() => {
    window.problems = [];
    addEventListener("error", (event) => problems.push(event.message));
    addEventListener("securitypolicyviolation", (event) => problems.push(event.blockedURI));
}"""


@pytest.fixture(scope="session", params=[chromium, firefox], ids=lambda start: start.__name__)
def driver(request):
    # One browser for each colour scheme covers both, at no extra cost.
    started = request.param(dark=request.param is firefox)
    try:
        started.command_executor.client_config.websocket_interval = 0.005
        started.script.pin(WATCH)
        yield started
    finally:
        started.quit()


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """A page's address and the command's JSON. Both browsers open the same file."""

    @cache
    def write(*arguments):
        path = tmp_path_factory.mktemp("page") / "page.html"
        words = [*map(str, arguments), "--json", "--html", str(path)]
        done = CliRunner().invoke(explain, words, catch_exceptions=False)
        return path.as_uri(), json.loads(done.stdout)

    return write


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    def save(name, text):
        path = tmp_path_factory.mktemp("text") / name
        path.write_text(text, encoding="utf-8")
        return path

    return save


@pytest.fixture(scope="session")
def short_text(saved):
    return saved("short.txt", "a b c d e f g h i j k l m n o p q r s t")


@pytest.fixture(scope="session")
def long_text(saved):
    return saved("long.txt", "The ferry leaves at six. " * 125_000)


@pytest.fixture(scope="session")
def mixed_text(saved):
    return saved("<img src=x>.txt", f"تغادر العبارة عند الفجر\nHi 😀 你好\n{MARKUP}")


@pytest.fixture(scope="session")
def entries(saved):
    outputs = [MARKUP, "The ferry leaves at six. " * 100, "Wren"]
    lines = [json.dumps({"instruction": "Say it.", "output": o, "category": 1}) for o in outputs]
    return saved("<img src=x>.jsonl", "\n".join(lines))


@pytest.fixture
def explained(opened, written):
    return lambda *arguments, **options: opened(*written(*arguments), **options)


@pytest.fixture
def opened(driver):
    """No page may raise an error or make a request."""

    def open_page(address, facts, screen=DESKTOP):
        viewport = dict(zip(("width", "height"), screen, strict=True))
        driver.browsing_context.set_viewport(driver.current_window_handle, viewport)
        driver.get(address)
        return Page(driver, facts)

    yield open_page
    assert driver.execute_script("return problems") == []
    assert driver.execute_script("return performance.getEntriesByType('resource').length") == 0
