"""Serving a tokenizer: an object, a class, or a bare encode function."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import tokenwindow_reference as reference
from tokenwindow_reference.tables import ENCODINGS
from tokenwindow_reference.tokenizer import SPECIAL_MODES

from ..protocol.messages import Json
from .calls.calling import Call, is_class, parameters_of
from .calls.shapes import fields_of, plain
from .foreign.bridge import Bridge, Ended
from .foreign.remote import Remote
from .harness.arguments import Arguments
from .harness.failures import FAILURES, Unsupported, explain
from .harness.roles import Literal, describe, usual_meaning, words
from .harness.unclear import Unclear, unknown_parameters
from .kinds import vocabulary_and_merges

OWN_ENCODING = "own"  # for a tokenizer that is none of the spec's
_SAMPLE = "The ferry left at dawn, and the harbour was quiet.\n\n        It cost 1234567 coins."
_TRAINING_TEXT = f"{_SAMPLE} Zebras jump over six quick, brown foxes; THE OTHERS wait.\n" * 3
_CORPUS = ("text", "data")
_MARKER = "<|endoftext|>"


class TokenizerService:
    def __init__(self, subject: Any, arguments: Arguments) -> None:
        self._subject, self._arguments = subject, arguments
        Bridge.patience = None  # a long text may take long, and the runner has its own timeout
        self._given: Json = {}
        self._notes: list[str] = []
        try:
            self._give_gpt2()
            self._open()
            ids = self._encode(_SAMPLE)
        except Unclear:
            raise
        except FAILURES as error:
            raise Unclear(f"given a sentence to encode: {explain(error)}") from None
        hint = arguments.hints.get("encoding")
        self._encoding = str(hint.value) if isinstance(hint, Literal) else _encoding_of(ids)
        self._modes = self._find_modes(is_ours=self._encoding in ENCODINGS)

    def greeting(self) -> Json:
        names = [self._encoding, *(["r50k_base"] if self._encoding == "gpt2" else [])]
        note = f"it was taken for the encoding {self._encoding}"
        if self._encoding == OWN_ENCODING:
            note = "its IDs are not those of an encoding of OpenAI's, so no case applies to it"
        ops = ["encode", *(["decode", "roundtrip"] if self._decode else [])]
        return {
            "ops": ops,
            "encodings": names,
            "special": list(self._modes),
            "notes": [*self._notes, note],
        }

    def describe(self, meaning: Any) -> str:
        return describe(meaning)

    def answer(self, op: str, args: Json) -> Json:
        try:
            if op == "special_tokens":
                return {"tokens": self._markers}
            if op == "encode":
                return {"tokens": self._in_mode(args["text"], args["special"])}
            text = self._decode(args["tokens"])
            if op == "roundtrip":
                return {"tokens": self._in_mode(text, "allow")}
            if self._decode_bytes:
                return {"hex": bytes(self._decode_bytes(args["tokens"])).hex(), "text": text}
            if self._encoding not in ENCODINGS:  # such a suite knows no bytes either
                return {"text": text}
            if "\ufffd" in text:
                raise Unsupported("it has no decode_bytes, and this text does not show its bytes")
            return {"hex": text.encode(errors="surrogatepass").hex(), "text": text}
        except Ended:
            self._open()
            raise

    def refusal(self, op: str, args: Json) -> str | None:
        try:
            if self._encoding in ENCODINGS:
                ours = reference.Tokenizer(self._encoding)
                ours.encode(args["text"], args["special"]) if op == "encode" else ours.decode(
                    args["tokens"]
                )
        except reference.TokenWindowError as error:
            return error.code
        return None

    def _give_gpt2(self) -> None:
        """To one that takes a vocabulary and merges, in the form that it understands."""
        names = [p.name for p in parameters_of(self._subject) if p.required]
        if not (
            wanted := vocabulary_and_merges([n for n in names if n not in self._arguments.hints])
        ):
            return
        from .calls.gpt2_vocabulary import forms

        problem = "it gave other IDs"
        for form in forms(as_files=bool(re.search("file|path", wanted[0]))):
            self._given = dict(zip(wanted, form, strict=True))
            try:
                self._open()
                if _encoding_of(self._encode(_SAMPLE)) != OWN_ENCODING:
                    self._notes.append(f"{' and '.join(wanted)} are GPT-2's")
                    return
            except FAILURES as error:
                problem = explain(error)
        raise Unclear(f"given GPT-2's {' and '.join(wanted)}, in each usual form: {problem}")

    def _open(self) -> None:
        thing = self._subject
        if is_class(thing):
            parameters = parameters_of(thing)
            texts = [p.name for p in parameters if p.required and usual_meaning(p.name) in _CORPUS]
            self._arguments.named = given = dict.fromkeys(texts, _TRAINING_TEXT) | self._given
            call = Call.by_names(parameters, self._arguments, set())
            if unknown := [
                parameter for parameter in call.unknown() if parameter.name not in given
            ]:
                raise unknown_parameters(unknown)
            thing = call(thing, self._arguments)
            self._train(thing)
        elif self._given:
            thing = partial(thing, **self._given)
        self._markers = _special_tokens(thing)
        self._function = getattr(thing, "encode", thing)
        self._ordinary = _method(thing, "encode_ordinary", "encodeOrdinary")
        self._decode_bytes = _method(thing, "decode_bytes")
        self._decode = _method(thing, "decode")
        if "skip_special_tokens" in _parameter_names(self._decode):
            self._decode = partial(self._decode, skip_special_tokens=False)
        self._takes = _parameter_names(self._function)
        self._options = {self._takes[n]: False for n in self._takes if n == "add_special_tokens"}

    def _train(self, thing: Any) -> None:
        """A tokenizer that learns its merges has none until it is trained."""
        if self._given or not (train := _method(thing, "train")):
            return
        with suppress(*FAILURES):
            if _encoding_of(_ids(thing.encode(_SAMPLE))) != OWN_ENCODING:
                return
        text, *rest = parameters_of(train)
        sizes = {p.name: 300 if "vocab" in p.name else 40 for p in rest if p.required}
        takes_many = usual_meaning(text.name) == "documents"
        train(**{text.name: [_TRAINING_TEXT] if takes_many else _TRAINING_TEXT}, **sizes)
        self._notes = ["it was trained on a short English text"]

    def _encode(self, text: Any, **options: Any) -> Any:
        options = {self._takes[name]: value for name, value in options.items()} | self._options
        if isinstance(self._function, Remote) and options:
            return _ids(self._function(**{next(iter(self._takes.values())): text}, **options))
        return _ids(self._function(text, **options))

    def _find_modes(self, is_ours: bool) -> dict[str, Callable[[Any], Any]]:
        """The plain call's mode goes by what it does. A named option is held to its name."""
        modes: dict[str, Callable[[Any], Any]] = {}
        try:
            is_one_token = len(self._encode(f"a{_MARKER}")) <= 2
            modes["allow" if is_one_token or not is_ours else "ordinary"] = self._encode
        except FAILURES:
            modes["reject"] = self._encode
        if self._ordinary:
            modes["ordinary"] = lambda text: _ids(self._ordinary(text))
        markers = set(ENCODINGS.get(self._encoding, {}).get("special_tokens", self._markers))
        for allowed in (markers, "all") if "allowed_special" in self._takes else ():
            with suppress(*FAILURES):
                self._encode(min(markers, default=_MARKER), allowed_special=allowed)
                modes["allow"] = partial(self._encode, allowed_special=allowed)
        return {mode: modes[mode] for mode in SPECIAL_MODES if mode in modes}

    def _in_mode(self, text: Any, mode: Any) -> Any:
        if mode not in SPECIAL_MODES or (mode not in self._modes and "<|" in str(text)):
            raise Unsupported(f"it has no mode {mode}")
        return self._modes.get(mode, self._encode)(text)


def _ids(result: Any) -> Any:
    if hasattr(result, "keys"):
        result = result["input_ids"]
    ids = plain(getattr(result, "ids", result))
    is_batch = isinstance(ids, list) and len(ids) == 1 and isinstance(ids[0], list)
    return ids[0] if is_batch else ids


def _special_tokens(thing: Any) -> list[str]:
    """Those that it lists, or else those in its vocabulary that are written as <|name|>."""
    listed = _method(thing, "special_tokens", "all_special_tokens", "special_tokens_set")
    tables = [table for table in fields_of(thing).values() if isinstance(table, dict)]
    written = (key for t in tables for key in t if re.fullmatch(r"<\|\w+\|>", str(key)))
    found = listed if isinstance(listed, dict | list | set | tuple) and listed else written
    return sorted({token for token in found if isinstance(token, str)})[:20]


def _method(thing: Any, *names: str) -> Any:
    return next((getattr(thing, name) for name in names if hasattr(thing, name)), None)


def _parameter_names(function: Any) -> dict[str, str]:
    return {words(p.name): p.name for p in parameters_of(function)} if function else {}


def _encoding_of(ids: Any) -> str:
    """The encoding that is nearest, so that a faulty tokenizer is still taken for what it means."""
    best, best_share = OWN_ENCODING, 0.5
    if not isinstance(ids, list) or not all(type(token) in (int, float) for token in ids):
        raise Unclear(
            f"given a sentence to encode, it gave {ids!r:.60}, which is not a list of IDs"
        )
    for name in reference.available_encodings():
        ours = set(reference.Tokenizer(name).encode(_SAMPLE))
        if (share := len(ours & set(ids)) / len(ours | set(ids))) > best_share:
            best, best_share = name, share
        if share == 1:
            break
    return best
