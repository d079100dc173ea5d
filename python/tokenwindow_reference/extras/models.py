"""Which encoding a model uses (V4)."""

from ..checks import require
from ..errors import InvalidArgument
from ..tables import MODELS


def encoding_name_for_model(model: str) -> str:
    require(str, model=model)
    if model in MODELS["names"]:
        return MODELS["names"][model]
    prefixes = [prefix for prefix in MODELS["prefixes"] if model.startswith(prefix)]
    if not prefixes:
        raise InvalidArgument(f"unknown model {model!r}; known: {list(MODELS['names'])}")
    return MODELS["prefixes"][max(prefixes, key=len)]
