"""Learning how a pipeline writes an instruction entry out, from rows that hold one whole."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from tokenwindow import format_entry

from .records import Entry

ENOUGH = 200  # votes for a layout


@dataclass(frozen=True)
class Layout:
    fields: tuple[str, ...]  # in the order of the row
    around: tuple[str, ...]  # the text before each, and after the last

    def before(self, field: str) -> str:
        return self.around[self.fields.index(field)]


class Layouts:
    """One for entries with an input, and one for those without."""

    def __init__(self, entries: Iterable[Entry], texts: list[str]) -> None:
        votes: dict[bool, Counter[Layout]] = defaultdict(Counter)
        for entry in entries:
            if votes[bool(entry.input)].total() < ENOUGH:
                found = (_layout(entry, text) for text in texts if entry.instruction in text)
                votes[bool(entry.input)].update(filter(None, found))
        self.learned = {key: v.most_common(1)[0][0] for key, v in votes.items() if v}

    def text_of(self, entry: Entry) -> str:
        if layout := self.learned.get(bool(entry.input)):
            texts = [*(getattr(entry, field) for field in layout.fields), ""]
            return "".join(map(str.__add__, layout.around, texts))
        is_alpaca = any(x.before("output").endswith(":") for x in self.learned.values())
        return format_entry(asdict(entry), "alpaca" if is_alpaca else "book")


def _layout(entry: Entry, text: str) -> Layout | None:
    """A short field may stand in the template too, so each is sought where it belongs."""
    output = text.rfind(entry.output)
    instruction = text.rfind(entry.instruction, 0, max(0, output))
    places = {"instruction": instruction, "output": output}
    if entry.input:
        after = text.rfind(entry.input, instruction + len(entry.instruction), max(0, output))
        places["input"] = after if after >= 0 else text.rfind(entry.input, 0, max(0, instruction))
    if min(places.values()) < 0 or not entry.output:
        return None
    fields, around, done = sorted(places, key=places.__getitem__), [], 0
    for field in fields:
        around.append(text[done : places[field]])
        done = places[field] + len(getattr(entry, field))
    return Layout(tuple(fields), (*around, text[done:]))
