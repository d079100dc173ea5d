"""What the run's tokenizer says of its own tokens: which start, end and pad, and its template."""

import json
from dataclasses import dataclass, field
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from tokenwindow import MissingVocabulary, read_text
from tokenwindow.hugging_face import USUAL_ENDS

from ..errors import CannotRun
from ..legend import Legend


@dataclass(frozen=True)
class KnownTokens:
    legend: Legend = field(default_factory=Legend)
    special: frozenset[int] = frozenset()
    ends: frozenset[int] = frozenset()
    start: int | None = None
    pad: int | None = None
    chat: Any = None  # a tokenizer of transformers that has a chat template
    why_no_chat: str = ""  # set if there is a template that cannot be used
    why_no_tokenizer: str = "needs --tokenizer or --encoding"

    def may_end(self, token: int) -> bool:
        """A pipeline may end its documents with any special token that has no other job."""
        if token in self.ends or not self.ends:
            return True
        return token in self.special and token not in (self.start, self.pad)


NO_TOKENIZER = KnownTokens()


def known_tokens(tokenizer: Any) -> KnownTokens:
    """From an encoding's name, a tokenizer.json, a model's folder or a tokenizer object."""
    if tokenizer is None:
        return NO_TOKENIZER
    tokenizer = getattr(tokenizer, "tokenizer", tokenizer)  # a processor holds one
    legend = Legend.of_tokenizer(tokenizer)
    chat, why_no_chat = None, ""
    if isinstance(tokenizer, str | PathLike) and Path(tokenizer).exists():
        folder = Path(tokenizer) if Path(tokenizer).is_dir() else Path(tokenizer).parent
        settings = _settings(folder / "tokenizer_config.json")
        if settings.get("chat_template") or (folder / "chat_template.jinja").exists():
            chat, why_no_chat = _chat_tokenizer(folder)
    else:
        settings = getattr(tokenizer, "special_tokens_map", {})
        chat = tokenizer if getattr(tokenizer, "chat_template", None) else None

    def named(role: str) -> int | None:
        token = settings.get(f"{role}_token")
        name = token.get("content") if isinstance(token, dict) else token
        return legend.special_tokens.get(name) if isinstance(name, str) else None

    ends = {legend.end_of_text, *map(legend.special_tokens.get, USUAL_ENDS)}
    starts = [named("bos"), *getattr(legend.tokenizer, "start_tokens", ())]
    known_ends = frozenset(token for token in ends if token is not None)
    return KnownTokens(
        legend,
        frozenset(legend.special_tokens.values()) | known_ends,
        known_ends,
        # Where there is no start token, as in GPT-2, the end of text does that job too.
        start=next((token for token in starts if token is not None), legend.end_of_text),
        pad=None if named("pad") == named("unk") else named("pad"),
        chat=chat,
        why_no_chat=why_no_chat,
    )


def tokens_of_the_run(folder: Path | None) -> KnownTokens:
    """Nobody asked for the run's own tokenizer, so the audit goes on if it cannot be read."""
    if folder and not (folder / "tokenizer.json").exists():
        return KnownTokens(why_no_tokenizer="needs --tokenizer: the run's has no tokenizer.json")
    try:
        return known_tokens(folder)
    except MissingVocabulary:
        return KnownTokens(why_no_tokenizer="the run's tokenizer needs `pip install transformers`")


def _settings(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(read_text(path))) if path.is_file() else {}
    except (ValueError, TypeError):
        raise CannotRun(f"{path} is not a JSON object") from None


def _chat_tokenizer(folder: Path) -> tuple[Any, str]:
    try:
        transformers = import_module("transformers")
    except ImportError:
        return None, "the chat template needs `pip install transformers`"
    try:
        # Not AutoTokenizer: a folder may name a class whose code would have to be trusted.
        loader = transformers.PreTrainedTokenizerFast
        transformers.logging.set_verbosity_error()
        return loader.from_pretrained(folder, local_files_only=True), ""
    except Exception as error:  # whatever the library makes of a user's folder
        raise CannotRun(f"transformers cannot load the tokenizer in {folder}: {error}") from None
