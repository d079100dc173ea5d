"""Python runs this as a recorded command starts, because its folder is first on PYTHONPATH."""

import importlib
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

# The command may have no tokenwindow or another version, so ours is loaded under another name.
PACKAGE = "_tokenwindow"
HERE = Path(__file__).parent
# Each of these functions of process.py is called with its module, once that is imported.
WATCHED = {
    "torch": "watch_torch",
    "transformers.modeling_utils": "watch_pretrained_models",
    "transformers.trainer": "watch_trainers",
}


class AfterImport:
    def __init__(self) -> None:
        self.searching: set[str] = set()

    def find_spec(self, name: str, *_: object) -> Any:
        if name not in WATCHED or name in self.searching:
            return None
        self.searching.add(name)
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self.searching.remove(name)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_watch(module: ModuleType) -> None:
                execute(module)
                process = importlib.import_module(f"{PACKAGE}.recordings.watching.process")
                getattr(process, WATCHED[name])(module)

            spec.loader.exec_module = execute_and_watch
        return spec


if "TOKENWINDOW_RECORDING" in os.environ:
    sys.modules[PACKAGE] = ModuleType(PACKAGE)
    sys.modules[PACKAGE].__path__ = [str(HERE.parents[2])]
    sys.meta_path.insert(0, AfterImport())

# The sitecustomize that this one hides must still run.
sys.path[:] = [entry for entry in sys.path if Path(entry) != HERE]
ours = sys.modules.pop("sitecustomize")
if importlib.util.find_spec("sitecustomize"):
    importlib.import_module("sitecustomize")
else:
    sys.modules["sitecustomize"] = ours
