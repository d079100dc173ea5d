"""A parameter in any of the three languages. JavaScript's are read from the function's text."""

import re
from dataclasses import dataclass

_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)


@dataclass(frozen=True)
class Parameter:
    name: str
    required: bool
    annotation: str = ""
    by_place: bool = False
    place: int = 0
    is_field: bool = False  # of a destructured object, as in function ({ stride })


def javascript_parameters(source: str) -> list[Parameter]:
    source = _COMMENT.sub("", source)
    if source.startswith("class"):
        source = (
            source[match.start() :] if (match := re.search(r"\bconstructor\b", source)) else "()"
        )
    if lone := re.match(r"(?:async\s+)?([\w$]+)\s*=>", source):
        return [Parameter(lone[1], True)]
    parameters = []
    for place, part in enumerate(_listed(source[source.find("(") :])):
        is_field = part.startswith("{")
        for field in _listed(part) if is_field else [part]:
            if name := re.match(r"[\w$]+", field):
                parameters.append(Parameter(name[0], "=" not in field, "", True, place, is_field))
    return parameters


def _listed(text: str) -> list[str]:
    """The parts between the commas, inside the bracket that the text opens with."""
    parts, depth = [""], 0
    for piece in re.findall(r"""'[^']*'|"[^"]*"|.""", text, re.S):
        depth -= piece in (")", "]", "}")
        if depth == 1 and piece == ",":
            parts.append("")
        elif depth > 0:
            parts[-1] += piece
        elif piece in (")", "}"):
            break
        depth += piece in ("(", "[", "{")
    return [part.strip() for part in parts]
