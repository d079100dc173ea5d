"""The folder: the cases, each token's name, and the answers that each skipped step would give."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from tokenwindow_reference.tables import cache_folder

from ..cases.draft import Draft
from ..errors import CannotRun
from ..fixtures.case import Case
from ..fixtures.read import MANIFEST, TOKEN_NAMES
from ..fixtures.write import Files, with_manifest, write_folder
from ..protocol.messages import Json, to_json
from ..terminal import counted
from . import characters, questions, vocabulary
from .authority import IGNORED, SETTINGS, Authority, Refused, library, read_settings, tokenizer_file
from .skipped_steps import STEPS, answer_digest
from .steps import Slip, slips


def cached_suite(path: Path, name: str = "tokenizer") -> Path:
    """The folder of this tokenizer's suite, which is made on first use and then kept."""
    our_code = [file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob("*.py"))]
    made_from = [name, read_settings(tokenizer_file(path)), library().__version__, our_code]
    folder = cache_folder() / "suites" / sha256(to_json(made_from).encode()).hexdigest()[:16]
    if not (folder / MANIFEST).exists():
        write_folder(folder, tokenizer_suite(path, name)[0], "tokenizer", force=True)
    return folder


def tokenizer_suite(path: Path, name: str) -> tuple[Files, list[str]]:
    """The folder's files, and notes for the user on what it covers."""
    path = tokenizer_file(path)
    settings = read_settings(path)
    version = library().__version__
    ignored = [key for key in IGNORED if settings.get(key)]
    try:
        authority = Authority(settings)
        cases, unanswered = _cases(authority, name)
    except Refused as error:
        is_newer = settings.get("version") == "2.0" and version.startswith("0.")
        cause = "its format is version 2.0, which needs tokenizers 1.0" if is_newer else error
        raise CannotRun(f"tokenizers {version} cannot use {path}: {cause}") from None

    names = _readable_names(authority)
    files = {
        **{f"cases/{op}.jsonl": _lines(cases[op]) for op in cases},
        SETTINGS: to_json(settings).encode(),
        TOKEN_NAMES: to_json(names).encode(),
        STEPS: to_json(dict(_changes(slips(settings), cases))).encode(),
    }
    origin = f"tokenizers {version} on {path.name}"
    reached = {token for case in cases["encode"] for token in case.expected["result"]["tokens"]}
    notes = [
        f"{counted(sum(map(len, cases.values())), 'case')} for {name}, answered by {origin}",
        f"all {len(names):,} tokens are decoded, and {len(reached):,} are in an encoded answer",
        *(f"the file's {key} is ignored: an answer is all of a text's IDs" for key in ignored),
    ]
    if unanswered:
        notes.append(
            f"left out, as tokenizers raises an error on them: {counted(unanswered, 'text')}"
        )
    source = {"sha256": sha256(path.read_bytes()).hexdigest(), "ignored": ignored}
    facts: Json = {"encoding": name, "origin": origin, "tokenizers": version, "source": source}
    facts["special_tokens"] = authority.added_tokens(only_special=True)
    facts["unknown_token"] = authority.unknown()
    return with_manifest(files, "tokenizer", **facts), notes


def _cases(authority: Authority, name: str) -> tuple[dict[str, list[Case]], int]:
    """Each operation's cases, and the number of texts that got no answer."""
    encode = Draft("encode", text="", encoding=name, special="allow")
    decode = Draft("decode", tokens=[], encoding=name)
    texts = [
        *questions.cases(authority.settings, encode),
        *characters.cases(authority, encode),
        *vocabulary.encode_cases(authority, encode),
    ]
    encoded = _answered(authority, texts)
    if not any(case.expected["result"]["tokens"] for case in encoded):
        raise Refused("it gives no IDs for any text")
    why = "The IDs of a text. They need not give that text back."
    decoded = [
        decode(f"text/{label}", "decoder", why, tokens=tokens)
        for label, text in questions.TEXTS.items()
        if (tokens := authority.encode(text)) is not None
    ]
    decoded += vocabulary.decode_cases(authority, decode)
    return {"encode": encoded, "decode": _answered(authority, decoded)}, len(texts) - len(encoded)


def _answered(authority: Authority, cases: list[Case]) -> list[Case]:
    answers = _answers(authority, cases)
    pairs = zip(cases, answers, strict=True)
    return [
        replace(case, expected=one) for case, one in pairs if None not in one["result"].values()
    ]


def _answers(authority: Authority, cases: list[Case], option: bool = False) -> list[Json]:
    if cases[0].op == "decode":
        return [{"result": {"text": authority.decode(c.args["tokens"], option)}} for c in cases]
    texts = [case.args["text"] for case in cases]
    return [{"result": {"tokens": ids}} for ids in authority.encode_each(texts, option)]


def _changes(
    mistakes: Iterable[Slip], cases: dict[str, list[Case]]
) -> Iterator[tuple[str, dict[str, str]]]:
    for slip in mistakes:
        with suppress(Refused):  # not every file is still a tokenizer without one of its steps
            answers = _answers(slip.authority(), cases[slip.op], slip.option)
            changed = {
                case.id: answer_digest(slip.op, answer)
                for case, answer in zip(cases[slip.op], answers, strict=True)
                if answer != case.expected
            }
            if changed:
                yield slip.what, changed


def _readable_names(authority: Authority) -> dict[int, str]:
    """Marks such as ## and ▁ tell two tokens apart, so only byte-level names are decoded."""
    if not vocabulary.is_byte_level(authority):
        return authority.names()
    spelt = vocabulary.spellings(authority)
    return {token: data.decode(errors="backslashreplace") for token, data in spelt.items()}


def _lines(cases: Iterable[Case]) -> bytes:
    return "".join(case.to_line() for case in cases).encode()
