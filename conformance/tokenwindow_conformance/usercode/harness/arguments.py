"""One request's values, handed to the user's code as parameters, fields and globals."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from .failures import FAILURES, Unsupported
from .roles import DATA_ROLES, Literal, Meaning, usual_meaning

SETTINGS = "settings"  # among the roles that are kept: shuffle, drop_last, the workers and so on
_SECTIONS = ("model", "data", "dataset", "train", "training")
_GLOBAL_FORMS = {"data": ("tokens", "text")}


class Arguments:
    def __init__(self, hints: dict[str, Meaning]) -> None:
        self.hints = hints
        self.understood: dict[str, Meaning] = {}  # what was handed over, and as what
        self.kept: frozenset[str] = frozenset()  # the roles that keep the code's own defaults
        self.named: dict[str, Any] = {}  # values for parameters, whatever their roles
        self.forget_code()

    def forget_code(self) -> None:
        self.remarks: list[str] = []
        self.words: set[str] = set()  # the names and strings in the code that has been loaded
        self.seeders: list[Callable[[], None]] = []  # they run the code's own calls to `seed`
        self.forgetters: list[Callable[[], None]] = []
        # Globals that no Script asks for, and so are set beforehand: name, own value and setter.
        self.settable: list[tuple[str, Any, Callable[[Any], object]]] = []
        self._values: dict[str, Callable[[], Any]] = {}
        self._by_parameter: set[Meaning] = set()
        self._form = ""
        self._lent = False

    def begin(
        self, values: dict[str, Callable[[], Any]], by_parameter: list[Meaning], form: str = ""
    ) -> None:
        """`form` is the data role that the data is in just now."""
        self._values, self._form = values, form
        self._by_parameter = {meaning for meaning in by_parameter if isinstance(meaning, str)}
        for family in (DATA_ROLES, ("length", "length+1"), ("stride", "overlap")):
            if self._by_parameter & set(family):
                self._by_parameter.update(family)
        for forget in self.forgetters if self._lent or self.kept else ():
            forget()
        for seed in self.seeders if self.kept else ():
            seed()
        for name, own, assign in self.settable:
            try:
                is_code = isinstance(own, type | FunctionType | ModuleType)
                assign(self.for_global(name, is_code, partial(_same, own)))
            except KeyError:
                assign(own)

    def value(self, label: str, meaning: Meaning, own: Callable[[], Any] = object) -> Any:
        """`own` gives the code's own value, for where that is to stand."""
        if meaning == "config":
            return Config(self, label, own)
        self.understood[label] = meaning
        if self.keeps(meaning):
            with suppress(*FAILURES):
                if type(found := own()) in (int, float, bool):
                    return found
        if isinstance(meaning, Literal):
            return meaning.in_training if self.keeps(meaning) else meaning.value
        return self._values["data" if meaning in DATA_ROLES else meaning]()

    def keeps(self, meaning: Meaning) -> bool:
        if isinstance(meaning, Literal):
            return SETTINGS in self.kept and meaning.in_training is not None
        return meaning in self.kept

    def offers(self, meaning: Meaning | None) -> bool:
        if meaning in DATA_ROLES:
            return "data" in self._values
        return isinstance(meaning, Literal) or meaning == "config" or meaning in self._values

    def for_global(self, name: str, is_code: bool, own: Callable[[], Any]) -> Any:
        """Raises KeyError if the file's own value is to stand."""
        if isinstance(self.hints.get(name), Literal):
            return self.value(name, self.hints[name])
        meaning = self.meaning_of(name, is_global=True)
        if meaning is None or (is_code and meaning not in ("config", "encode")):
            raise KeyError(name)
        self._lent = True
        return self.value(name if meaning == "config" else f"the global {name}", meaning, own)

    def meaning_of(self, name: str, is_global: bool) -> Meaning | None:
        """What a global or a field stands for, if we are to set it."""
        meaning = self.hints.get(name) or usual_meaning(name)
        if not self._values or not self.offers(meaning):
            return None
        if isinstance(meaning, Literal) or meaning is None:
            return meaning
        # Code that takes a length and then reads a global one has a bug, which must show.
        if meaning in self._by_parameter and (is_global or meaning in DATA_ROLES):
            return None
        if meaning in DATA_ROLES and self._form not in _GLOBAL_FORMS.get(meaning, (meaning,)):
            return None
        return meaning

    def has(self, *roles: str) -> bool:
        return any(meaning in roles for meaning in self.understood.values())


def _same(value: Any) -> Any:
    return value


class Config:
    """A configuration whose fields, read as attributes or as keys, follow their names."""

    def __init__(self, arguments: Arguments, label: str, own: Callable[[], Any]) -> None:
        vars(self).update(_arguments=arguments, _label=label, _own=own)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        arguments: Arguments = self._arguments
        label = f"{self._label}.{name}"
        is_global = self._label not in arguments.understood
        if name in _SECTIONS and name not in arguments.hints:
            return self
        if meaning := arguments.meaning_of(name, is_global):
            return arguments.value(label, meaning, lambda: self._own_field(name))
        try:
            return self._own_field(name)
        except AttributeError:
            meaning = usual_meaning(name, required=True)
            if isinstance(meaning, Literal):
                return arguments.value(label, meaning)
            if meaning in DATA_ROLES and not arguments.has(*DATA_ROLES):
                raise Unsupported(f"{label} needs the data in another form") from None
            raise

    def _own_field(self, name: str) -> Any:
        with suppress(AttributeError, KeyError):
            own = self._own()
            return own[name] if isinstance(own, dict) else getattr(own, name)
        raise AttributeError(
            f"{self._label}.{name} has no value: give it one with --arg {name}=..."
        )

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def __contains__(self, name: str) -> bool:
        return hasattr(self, name)

    def __call__(self, *_: Any, **__: Any) -> "Config":
        return self

    def get(self, name: str, default: Any = None) -> Any:
        return getattr(self, name, default)
