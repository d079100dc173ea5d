"""Tokenizers, or conventions, side by side."""

from rich.text import Text

from tokenwindow_reference.tables import CONVENTIONS

from ...protocol.messages import Json
from ...terminal import console, printable
from ..sentences import sentence
from .layout import Line, aligned, heading, notes, prose, table

BANDS = 3
FIGURES = ("vocabulary", "tokens", "windows", "batches", "longest")
SCORES = {
    "stride": "stride",
    "rows": "rows",
    "once": "scored once",
    "repeatedly": "more than once",
    "never": "never",
}


def tokenizers(compared: Json) -> None:
    rows = compared["figures"]
    names = [printable(row["name"]) for row in rows]
    keys = [key for key in FIGURES if key in rows[0]]
    heading("Tokenizers side by side")
    prose(compared["says"])
    table(
        ["", *keys],
        [[n, *(f"{row[k]:,}" for k in keys)] for n, row in zip(names, rows, strict=True)],
    )

    heading("The start of the text (| is between tokens, · is a space, ↵ a newline)")
    columns, has_parts = compared["passages"][0]["columns"], False
    for band in range(BANDS):
        lines = [Line("text", [Text(column["text"], "bold") for column in columns])]
        for at, name in enumerate(names):
            cells = [Text("|".join(cell["piece"] for cell in c["tokens"][at])) for c in columns]
            lines.append(Line(name[-20:], cells))
        if band:
            console().print()
        shown = aligned(lines, most=24, widest=70)
        has_parts |= any(
            c["whole"] for col in columns[:shown] for row in col["tokens"] for c in row
        )
        if not (columns := columns[shown:]):
            break
    if has_parts:
        prose(sentence("bytes"))


def conventions(compared: Json) -> None:
    rows = compared["figures"]
    heading("Conventions side by side")
    prose(sentence("scored"))
    notes(*((f"  {row['name']}", _summary(row)) for row in rows))
    console().print()
    table(["", *SCORES.values()], [[row["name"], *(f"{row[k]:,}" for k in SCORES)] for row in rows])
    for place in ("start", "end"):
        heading(f"How many times each token is scored, at the text's {place} (- is never)")
        cells = compared[place]
        lines = [Line("", [Text(cell["piece"], "bold") for cell in cells])]
        if any(cell["whole"] for cell in cells):
            lines.insert(0, Line("", [Text(cell["whole"]) for cell in cells]))
        lines += [Line(row["name"], list(map(_times, row[place]))) for row in rows]
        aligned(lines, from_end=place == "end")


def _summary(row: Json) -> str:
    is_random = CONVENTIONS[row["name"]]["order"] == "random"
    return " ".join([row["summary"], *([sentence("random")] if is_random else []), row["says"]])


def _times(times: int) -> Text:
    return Text(str(times or "-"), {0: "red", 1: ""}.get(times, "yellow"))
