"""What a test can do with an open page, and ask of it."""

import json

from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

# In Firefox, WebDriver's own scripts cannot see the page's constants.
AS_THE_PAGES_OWN = """
    const script = document.createElement("script");
    script.textContent = `document.currentScript.title = ${arguments[0]}`;
    document.head.append(script);
    script.remove();
    return script.title;
"""


class Page:
    def __init__(self, driver, facts):
        self.driver, self.facts = driver, facts

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def run(self, function, *arguments):
        """Calls a function in the page. JSON keeps the two browsers' numbers and nulls alike."""
        call = f"JSON.stringify(({function})(...{json.dumps(arguments)}) ?? null)"
        return json.loads(self.driver.execute_script(AS_THE_PAGES_OWN, call))

    def each(self, selector, function="node => node.textContent"):
        return self.run(f"found => [...document.querySelectorAll(found)].map({function})", selector)

    def text(self, selector):
        return " ".join(self.find(selector).text.split())

    def number(self, name):
        return int(self.text(f"#{name}").replace(",", ""))

    def ids(self, table):
        read = "row => [...row.querySelectorAll('small')].map(id => +id.textContent)"
        return self.each(f"{table} tr", read)

    def table(self, selector):
        return self.each(f"{selector} tr", "row => [...row.cells].map(cell => cell.textContent)")

    def type(self, control, value):
        """Selects what the box holds, and types over it key by key."""
        box = self.find(f"#{control}-number")
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(str(value))

    def value(self, control):
        return self.find(f"#{control}-number").get_property("value")

    def open(self, section):
        self.find(f'nav a[href="#{section}"]').send_keys(Keys.ENTER)
        self.settle()

    def choose(self, mistake):
        Select(self.find("#mistake")).select_by_value(mistake)

    def settle(self):
        """Waits until the page has been drawn."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def box(self, selector):
        return self.each(selector, "node => node.getBoundingClientRect()")[0]

    def overflow(self, selector):
        """How far it can be scrolled sideways."""
        return self.each(selector, "node => node.scrollWidth - node.clientWidth")[0]

    def in_view(self, selector):
        """Whether a reader sees both its ends now: on the screen, and under nothing else."""
        return self.each(
            selector,
            """node => {
                const { left, right, top, height } = node.getBoundingClientRect();
                const at = (x) => document.elementFromPoint(x, top + Math.min(height / 2, 8));
                return node.contains(at(left + 2)) && node.contains(at(right - 2));
            }""",
        )[0]

    def scroll_to(self, selector):
        """Scrolls the page up or down, and nothing sideways."""
        self.run("top => scrollBy(0, top - innerHeight / 2)", self.box(selector)["top"])
        self.settle()
