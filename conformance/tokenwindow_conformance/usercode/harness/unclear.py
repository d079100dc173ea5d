"""What to tell users whose code we cannot work out."""

import re
import shlex
from difflib import get_close_matches
from pathlib import Path

from ...errors import CannotRun
from ...protocol.messages import Json
from .parameters import Parameter

NO_LENGTH = (
    "Nothing that it took or read is named like a length. If a parameter, a field or a global "
    "variable is one, say so with --arg NAME=length."
)
_KINDS = {
    "windows": ("windows", ("tokens", "max_length", "stride"), "pairs of an input and a target"),
    "collate": ("collate", ("items", "pad_id", "ignore_index", "max_length"), "inputs, targets"),
    "tokenizer": ("encode", ("text",), "a list of IDs"),
}


class Unclear(Exception):
    """The code loaded, but we do not know how to call it or how to read what it gives."""


class NoConvention(Unclear):
    """We can call it, but its rows are not what any case is about. A wrapper would not help."""


def audit_advice(order: Json) -> list[str]:
    name = order["name"]
    if order["pickled"]:
        return ["`assert_sound` needs no convention: give it your loader, on its real data."]
    file = Path(order["title"].removesuffix(f":{name}"))
    if file.suffix.lower() != ".py":
        return ["`tokenwindow audit` takes any pipeline's batches, as JSON Lines (docs/audit.md)."]
    return [
        "`audit` needs no convention. Write a function with no parameters that returns your",
        f"loader or dataset on its real data, such as `def loader(): return {name}(...)`, and run:",
        f"    tokenwindow audit {shlex.quote(f'{file}:loader')}",
    ]


def unknown_parameters(parameters: list[Parameter]) -> Unclear:
    names = [parameter.name for parameter in parameters]
    return Unclear(
        f"it is not clear what to pass as {' and '.join(names)}",
        f"Say so with {' '.join(f'--arg {name}=VALUE' for name in names)}. A VALUE is a role "
        "(tokens, text, path, tokenizer, length, stride, batch_size) or a literal, such as 0.",
    )


def no_such_name(file: Path, name: str, names: list[str], broken: list[str]) -> CannotRun:
    if broken:
        return CannotRun(f"the cell that defines {name} is not valid Python: {broken[-1]}")
    names = list(dict.fromkeys(get_close_matches(name, names) + names))
    offer = f"It defines {', '.join(names[:12])}." if names else "It defines no class or function."
    if not name:
        return CannotRun(f"say what to check, as in {file.name}:{(names or ['NAME'])[0]}", offer)
    return CannotRun(f"{file.name} does not define {name}", offer)


def wrapper_advice(suffix: str, name: str, kind: str) -> list[str]:
    function, parameters, gives = _KINDS[kind]
    function += "_from_" + re.sub(r"\W", "_", name)  # so that it shadows nothing in the file
    call = f"new {name}" if name[:1].isupper() else name
    if suffix == ".php":
        head = f"function {function}({', '.join('$' + p for p in parameters)}) {{"
        lines = [head, f"    return {call}(...);  // {gives}", "}"]
    elif suffix.endswith("js"):
        lines = [
            f"function {function}({', '.join(parameters)}) {{",
            f"  return {call}(...);  // {gives}",
            "}",
        ]
    else:
        lines = [f"def {function}({', '.join(parameters)}):", f"    return {name}(...)  # {gives}"]
    advice = ["You can also add a wrapper like this, and check that:"]
    advice += [f"    {line}" for line in lines]
    if "stride" in parameters:
        advice.append("If your code has no stride, leave it out of the wrapper.")
    return advice
