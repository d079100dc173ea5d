"""The runner and the `tokenwindow` command. The names in `__all__` are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .audit.pipeline import assert_sound, audit_pipeline
    from .check.assertion import assert_conforms

__all__ = ["assert_conforms", "assert_sound", "audit_pipeline"]


def __getattr__(name: str) -> object:
    # Every adapter of ours imports this package, and should not wait for the runner to load.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = ".check.assertion" if name == "assert_conforms" else ".audit.pipeline"
    return getattr(import_module(module, __name__), name)
