"""Which encoding a model uses (V4)."""

from . import checks
from .errors import InvalidArgument
from .tables import table


def encoding_name_for_model(model: str) -> str:
    """
    >>> encoding_name_for_model("gpt-4o-2024-05-13")
    'o200k_base'
    """
    names: dict[str, str] = table("models")["names"]
    prefixes: dict[str, str] = table("models")["prefixes"]
    if checks.string("model", model) in names:
        return names[model]
    for prefix in sorted(prefixes, key=len, reverse=True):
        if model.startswith(prefix):
            return prefixes[prefix]
    raise InvalidArgument(f"unknown model {model!r}; the known ones: {', '.join(names)}")
