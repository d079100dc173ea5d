"""A report as one offline page, on which rows can be browsed and filtered by finding."""

from collections import defaultdict
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from ...terminal import counted, printable
from ..findings import MOST_EXAMPLES, Place
from .examples import row_of
from .report import Report
from .screen import examples, figures, place_name, title

ROWS = 500  # beside those that findings name
OURS = r'<!doctype html>.*<meta name="generator" content="tokenwindow audit">'


def render(report: Report) -> str:
    folders = [
        PackageLoader(__package__, "."),
        PackageLoader("tokenwindow_conformance.explain", "page"),
    ]
    environment = Environment(
        loader=ChoiceLoader(folders), autoescape=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {"counted": counted, "figure": "{:,}".format, "printable": printable}
    return environment.get_template("audit.html").render(
        report=report,
        title=title(report),
        figures=list(figures(report)),
        examples=examples,
        most_examples=MOST_EXAMPLES,
        data=_data(report),
    )


def _data(report: Report) -> dict[str, Any]:
    marks: dict[Place, dict[int, list[int]]] = defaultdict(dict)
    for number, finding in enumerate(report.findings):
        for place in finding.places:
            columns = marks[row_of(place)].setdefault(number, [])
            if place.column is not None:
                columns.append(place.column)
    origins = {row_of(place): printable(origin.name) for place, origin in report.origins.items()}
    rows = [
        {
            "name": place_name(place),
            "origin": origins.get(place, ""),
            "marks": marks[place],
            "tokens": row.tokens,
            "targets": row.targets,
            **{
                key: "".join("01"[flag] for flag in getattr(row, key))
                for key in ("scored", "is_padding", "restarts")
            },
        }
        for place, row in report.rows.items()
    ]
    legend = report.evidence.known.legend
    used = {token for row in report.rows.values() for token in (*row.tokens, *row.targets)}
    return {
        "findings": [{"kind": one.kind, "severity": one.severity} for one in report.findings],
        "rows": rows,
        "pieces": {token: legend.piece(token) if legend else str(token) for token in used},
        "bytes": {token: (legend.bytes_of(token) or b"").hex() for token in used},
    }
