"""The statements of a PHP or JavaScript file that NAME needs, each still on its own line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..harness.unclear import no_such_name
from .top_level import Piece, pieces_of

_PHP_DECLARES = (
    r"\b(?:class|interface|trait|enum|function|const) &?(\w+)|^define \( (?:\\|'|\")?(\w+)"
)
_PHP_FRAME = re.compile(r"<\?|\?>|(namespace|use|declare)\b")
_PHP_REQUIRE = re.compile(r"(require|include)(_once)?\b")
# The stand-in is not of the class that a parameter or a property asks for.
_PHP_TOKENIZER_TYPE = re.compile(r"(?<![\w$\\])\??[\w\\]*(?:Tokeni[sz]er|Encod)\w*(?=\s+\$)")
_JS_DECLARES = re.compile(
    r"(?:export )?(?:default )?(?:async )?(?:function(?: \*)?|class) ([\w$]+)"
)
_PHP_NUMBER = re.compile(r"(\$\w+) = (\d+) ;")
_JS_NUMBER = re.compile(r"(?:export )?(?:const|let|var) ([\w$]+) = (\d+)(?: ;)?")
_JS_VARIABLE = re.compile(r"(export )?(?:const|let|var) ([^=;]*)")


@dataclass(eq=False)
class _Unit:
    file: Path
    piece: Piece
    declares: set[str]
    is_needed: bool = False


def excerpts(main: Path, name: str) -> tuple[dict[str, str], list[str], dict[str, int]]:
    """The text to run for each file, those required first; its strings; and its `_numbers`."""
    is_php = main.suffix.lower() == ".php"
    units = list(_units(main, is_php, {main}))
    first = re.split(r"::|\.", name)[0].rpartition("\\")[2]
    own = [unit for unit in units if unit.file == main]
    if not any(first in unit.declares for unit in own):
        callables = [unit for unit in own if re.search(r"\b(class|function)\b|=>", unit.piece.code)]
        raise no_such_name(main, name, [min(u.declares) for u in callables if u.declares], [])
    wanted = {first}
    for unit in units:  # we cannot tell which of another module's exports an import means
        if unit.file != main and re.match(r"export (default|\{)", unit.piece.code):
            wanted |= _uses(unit, is_php)
    while found := [unit for unit in units if not unit.is_needed and unit.declares & wanted]:
        for unit in found:
            unit.is_needed = True
            wanted |= _uses(unit, is_php)
    sources: dict[str, str] = {}
    for file in sorted(dict.fromkeys(unit.file for unit in units), key=lambda f: f == main):
        texts = (_text(unit, is_php, file == main) for unit in units if unit.file == file)
        sources[str(file)] = "".join(texts)
    needed = [unit for unit in units if unit.is_needed]
    strings = [string for unit in needed for string in unit.piece.strings]
    return sources, strings, _numbers([unit for unit in needed if unit.file == main], is_php)


def _numbers(units: list[_Unit], is_php: bool) -> dict[str, int]:
    """Variables such as `blockSize = 8` that may be set anew, as no other is made from them."""
    derived = [unit for unit in units if not re.search(r"\b(class|function)\b|=>", unit.piece.code)]
    used = {name for unit in derived for name in _uses(unit, is_php) - unit.declares}
    pattern = _PHP_NUMBER if is_php else _JS_NUMBER
    matches = filter(None, (pattern.fullmatch(unit.piece.code) for unit in units))
    return {match[1]: int(match[2]) for match in matches if match[1] not in used}


def _units(file: Path, is_php: bool, seen: set[Path]) -> Iterator[_Unit]:
    for piece in pieces_of(file):
        code = piece.code
        is_link = (
            _PHP_REQUIRE.match(code) if is_php else re.match(r"import [^(.]|export [*{]", code)
        )
        if is_link and piece.strings and (is_php or piece.strings[-1].startswith(".")):
            other = (file.parent / piece.strings[-1].lstrip("/")).resolve()
            if other not in seen and other.is_file() and "vendor" not in other.parts[-2:]:
                seen.add(other)
                yield from _units(other, is_php, seen) if other.suffix != ".json" else ()
        yield _Unit(file, piece, _php_declares(code) if is_php else _js_declares(code))


def _php_declares(code: str) -> set[str]:
    names = [a or b for a, b in re.findall(_PHP_DECLARES, code)]
    if variable := re.match(r"(\$\w+) =", code):
        return {variable[1]}
    return set(names if re.match(r"if|namespace", code) else names[:1])


def _js_declares(code: str) -> set[str]:
    if match := _JS_DECLARES.match(code):
        return {match[1]}
    if match := _JS_VARIABLE.match(code):
        first = code[match.start(2) :]
        return {*re.findall(r"[\w$]+", match[2]), *re.findall(r", ([\w$]+) = ", _flat(first))}
    if re.match(r"import [^(.]", code):
        return set(re.findall(r"[\w$]+", code.rpartition(" from ")[0])) - {"import", "as"}
    if match := re.match(r"([\w$]+) \. [\w$. ]+= ", code):  # Name.prototype.method = ...
        return {match[1]} - {"module", "exports"}
    return set()


def _flat(code: str) -> str:
    while (shorter := re.sub(r"\([^()]*\)|\{[^{}]*\}|\[[^\[\]]*\]", "", code)) != code:
        code = shorter
    return code


def _uses(unit: _Unit, is_php: bool) -> set[str]:
    code = unit.piece.code
    if is_php:
        variables = code if code.startswith("$") else " ".join(re.findall(r"\bglobal [^;]*", code))
        return {*re.findall(r"(?<![$\w])\w+", code), *re.findall(r"\$\w+", variables)}
    # A parameter called `text` is not a use of the script's own `text`.
    local = re.findall(r"\b(?:const|let|var) ([\w$]+)|\(([^()]*)\) (?:\{|=>)", _without_tests(code))
    shadowed = set(re.findall(r"(?<!= )(?<![\w$])[\w$]+", " ".join(a + b for a, b in local)))
    return set(re.findall(r"(?<![\w$])(?<!this \. )[\w$]+", code)) - shadowed


def _without_tests(code: str) -> str:
    return re.sub(r"\b(if|for|while|switch) \([^()]*\)", r"\1", code)


def _text(unit: _Unit, is_php: bool, is_main: bool) -> str:
    text, code = unit.piece.text, unit.piece.code
    blank = "\n" * text.count("\n")
    if is_php:
        if not unit.is_needed and (not _PHP_FRAME.match(code) or code.startswith("?>")):
            return blank
        text = text.replace("__DIR__", repr(str(unit.file.parent)))
        return _PHP_TOKENIZER_TYPE.sub("mixed", text.replace("__FILE__", repr(str(unit.file))))
    if not unit.is_needed:
        return text if not is_main and re.match(r"export (default|[*{])", code) else blank
    return (re.sub(r"\bconst\b", "let", text) if _JS_NUMBER.fullmatch(code) else text) + ";"
