"""The laws of any tokenizer, for one whose IDs no case can know."""

from collections.abc import Callable, Iterator
from typing import Any

from ...audit.findings import Finding
from ...ports.connection import Connection
from .result import Laws

TEXTS = {
    "English": "The ferry left at dawn; it's 12,345 km to go, and THEY'LL be late!",
    "spaces and line ends": "a  b   c\td\n\ne \r\n    f ",
    "repeated letters": "aaaaaaa abababab 0000000 ......",
    "accents": "café naïve Straße cafe\u0301 Đường",
    "Cyrillic": "Паром ушёл на рассвете.",
    "Greek": "Η θάλασσα ήταν ήρεμη.",
    "Arabic": "غادرت العبّارة عند الفجر",
    "Hebrew": "המעבורת יצאה עם שחר",
    "Devanagari": "नौका भोर में निकली।",
    "Thai": "เรือออกตอนรุ่งสาง",
    "Chinese": "渡轮在黎明时出发。",
    "Japanese": "フェリーは夜明けに出た。",
    "Korean": "배는 새벽에 떠났다.",
    "emoji": "🙂 👩‍👩‍👧 🇸🇪",
    "code": "x_1 = {'a': [b ** 2]} # \\n </w> @@ ##s",
    "one letter": "a",
    "no text": "",
}


class _Tokenizer:
    """Each answer is a value, or else the message of an error."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._greeting = connection, connection.greeting

    def ask(self, op: str, key: str, **args: Any) -> tuple[Any, str]:
        answer, message = self._connection.ask(op, args | {"encoding": self._greeting.encodings[0]})
        return answer.get("result", {}).get(key), message

    def encode(self, text: str, special: str | None = None) -> tuple[Any, str]:
        return self.ask("encode", "tokens", text=text, special=special or self._greeting.special[0])


def laws_of_tokenizer(connection: Connection, connect_again: Callable[[], Connection]) -> Laws:
    tokenizer, laws = _Tokenizer(connection), Laws()
    encoded = {name: tokenizer.encode(text) for name, text in TEXTS.items()}
    decodes = "decode" in connection.greeting.ops
    markers = tokenizer.ask("special_tokens", "tokens")[0] or []
    (laws.held_to if decodes else laws.not_run).append("round trips in every script")
    laws.held_to.append("the same IDs each time")
    (laws.held_to if markers else laws.not_run).append("whole special tokens")
    laws.not_run.append("whether its IDs are a model's (needs --tokenizer tokenizer.json)")
    with connect_again() as again:
        others = {"asked again": tokenizer, "in a new process": _Tokenizer(again)}
        changed = list(_changed_ids(others, encoded))
    broken = {
        "round-trip": (
            list(_broken_round_trips(tokenizer, encoded, decodes)),
            "texts do not come back as they were",
            "the model cannot read or write such text",
        ),
        "unsteady": (
            changed,
            "texts get other IDs the next time",
            "a trained model gets IDs that mean something else",
        ),
        "special-token": (
            list(_split_markers(tokenizer, markers)),
            "special tokens are not kept whole",
            "the model does not see where a document or a turn ends",
        ),
    }
    for kind, (details, summary, effect) in broken.items():
        if details:
            summary += f" ({len(details)} of those tried)"
            laws.findings.append(
                Finding(
                    kind, "fault", len(details), summary, effect=effect, details=(*details[:4],)
                )
            )
    return laws


Encoded = dict[str, tuple[Any, str]]


def _broken_round_trips(tokenizer: _Tokenizer, encoded: Encoded, decodes: bool) -> Iterator[str]:
    for name, (ids, message) in encoded.items():
        text = TEXTS[name]
        back, message = (
            tokenizer.ask("decode", "text", tokens=ids)
            if decodes and not message
            else (text, message)
        )
        if message or back != text:
            yield f"{name}: {text!r} " + (
                f"raises {message}" if message else f"becomes {back!r:.80}"
            )


def _changed_ids(others: dict[str, _Tokenizer], encoded: Encoded) -> Iterator[str]:
    for name, (ids, _) in reversed(encoded.items()):
        for when, other in others.items():
            if (again := other.encode(TEXTS[name])[0]) != ids:
                yield f"{name}: {ids!s:.40}, and {when} {again!s:.40}"
                break


def _split_markers(tokenizer: _Tokenizer, markers: list[str]) -> Iterator[str]:
    for marker in markers:
        alone, message = tokenizer.encode(marker, "allow")
        if message or len(alone) != 1:
            yield f"{marker!r} " + (f"raises {message}" if message else f"is {alone!s:.60}")
            continue
        for text in (f"a{marker}b", f"a {marker}{marker}.\n"):
            ids = tokenizer.encode(text, "allow")[0] or []
            if ids.count(alone[0]) != text.count(marker):
                yield f"{marker!r} is {alone}, but {text!r} is {ids!s:.60}"
                break
