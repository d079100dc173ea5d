"""A catalogued mistake, tried on the reader's text."""

from rich.text import Text

from ...protocol.messages import Json
from ...terminal import console, say
from ..sentences import sentence
from .layout import Line, aligned, heading, notes, prose

COLOURS = {"right": "green", "wrong": "red"}


def show(fault: Json) -> None:
    heading(f"Break it: {fault['name']}")
    notes(
        ("  the mistake", fault["cause"]),
        ("  in training", fault["effect"]),
        ("  the fix", f"{fault['fix']} (rule {fault['rule']})"),
    )
    if fault["rule"][0] in "WAKSH":  # the rules that count windows and rows
        prose(sentence("letters"))
    for change in fault["changes"]:
        heading(f"The change to the reference's {change['file']}")
        for line in change["lines"]:
            say(f"  {line['side']}  {line['code']}", COLOURS[line["side"]])
    if fault["trial"]:
        _trial(fault["trial"])
    else:
        console().print()
    if fault["verdict"]:
        prose(fault["verdict"], style="bold yellow")
        if fault["needs"]:
            prose(fault["needs"])
    if offer := fault["offer"]:
        prose(offer["says"])
        if "command" in offer:
            say(f"    {offer['command']}")
        _trial(offer["trial"])


def _trial(trial: Json) -> None:
    heading(f"Tried: {trial['how']}")
    prose(trial["summary"])
    lines = []
    for line in trial["lines"]:
        label, cells = f"{line['side']} {line['label']}", line["cells"]
        if not cells:
            lines.append(Line(label, [Text("(none)")]))
            continue
        if any(cell["whole"] for cell in cells):
            lines.append(Line("", [Text(cell["whole"]) for cell in cells]))
        lines.append(Line(label, [_cell(cell, line["side"]) for cell in cells], "", line["more"]))
    if lines:
        aligned(lines, widest=64)
        start = f" Rows are shown from position {trial['from']:,}." if trial["from"] else ""
        prose(f"Brackets mark what differs.{start}")
    if not all(line.label for line in lines):
        prose(sentence("bytes"))


def _cell(cell: Json, side: str) -> Text:
    text = cell["piece"] if cell["id"] is None else f"{cell['piece']} {cell['id']}"
    return Text(f"[{text}]", f"bold {COLOURS[side]}") if cell["differs"] else Text(text)
