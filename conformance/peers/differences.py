"""The entries of differences.toml: which failures each explains, and its direct call."""

import re
import subprocess
import sys
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

import tomli
from huggingface_hub import hf_hub_download

from tokenwindow_conformance.fixtures.case import Case
from tokenwindow_reference import Tokenizer

HERE = Path(__file__).parent
PYTHON_SETUP = {
    "llms-from-scratch": "from types import SimpleNamespace\n"
    "from llms_from_scratch import ch02, ch07",
    "tokenizers": "from tokenizers import Tokenizer\n"
    "gpt2 = Tokenizer.from_file(sys.argv[1]).compile()",
}
TOKENIZERS_JS = """
import { readFileSync } from "node:fs";
import { Tokenizer } from "@huggingface/tokenizers";
const tokenizer = new Tokenizer(JSON.parse(readFileSync(process.argv[1], "utf8")), {});
const ids = (text) => tokenizer.encode(text, { add_special_tokens: false }).ids;
"""
MODELS = {
    "gpt2": "openai-community/gpt2",
    "bert-base-uncased": "google-bert/bert-base-uncased",
    "pythia-70m": "EleutherAI/pythia-70m",
    "roberta-base": "FacebookAI/roberta-base",
    "SmolLM2-135M-Instruct": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "t5-small": "google-t5/t5-small",
}


def tokenizer_file(model: str) -> str:
    return str(hf_hub_download(MODELS[model], "tokenizer.json"))


def text_of(case: Case) -> str:
    """The text that a request is about, or else its JSON."""
    if case.op == "roundtrip" and case.encoding and case.is_valid:
        return Tokenizer(case.encoding).decode(case.args["tokens"])
    text = case.args.get("text")
    return text if isinstance(text, str) else case.args_json()


@dataclass(frozen=True)
class Difference:
    peer: str
    kind: str
    what: str
    call: str
    prints: str
    cases: list[str]
    holds: str = ""
    expected: list[str] = field(default_factory=list)
    models: list[str] = field(default_factory=list)

    def explains(self, case: Case) -> bool:
        return (
            any(fnmatchcase(case.id, pattern) for pattern in self.cases)
            and (case.expected.get("error") in self.expected if self.expected else case.is_valid)
            and (not self.models or case.args["encoding"] in self.models)
            and bool(re.search(self.holds, text_of(case)))
        )

    def called_directly(self) -> str:
        """The call's value as JSON, or its error."""
        if self.peer in PYTHON_SETUP:
            shown = f"print(json.dumps({self.call}, separators=',:'))"
            code = f"import json, sys\n{PYTHON_SETUP[self.peer]}\n{shown}"
            command = [sys.executable, "-c", code, tokenizer_file("gpt2")]
        else:
            code = TOKENIZERS_JS if self.models else ""
            code += f"try {{ console.log(JSON.stringify({self.call})) }}"
            code += "catch (error) { console.log(error.message) }"
            files = map(tokenizer_file, self.models[:1])
            command = ["node", "--input-type=module", "-e", code, *files]
        done = subprocess.run(command, cwd=HERE, capture_output=True, encoding="utf-8")
        return (done.stdout or done.stderr).splitlines()[-1]


def read_differences() -> list[Difference]:
    peers = tomli.loads((HERE / "differences.toml").read_text(encoding="utf-8"))
    return [Difference(peer, **fields) for peer, entries in peers.items() for fields in entries]
