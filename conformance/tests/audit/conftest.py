"""Small pipelines to audit, each of which can be made wrong in one way."""

import json
import random
import re

import pytest

from tokenwindow import Tokenizer
from tokenwindow_conformance import audit_pipeline

SENTENCE = (
    "the ferry left at dawn and crossed a grey river while gulls followed its wake towards an "
    "island where nobody had lived since the great storm of that winter took every roof"
)
WORDS = SENTENCE.split()


class ChatTokenizer:
    """GPT-2 with ChatML, shaped like SmolLM2's: its end of turn is also its padding."""

    START, END, LINE_END = 50257, 50258, 198
    special_tokens = {"<|endoftext|>": 50256, "<|im_start|>": START, "<|im_end|>": END}  # noqa: RUF012
    special_tokens_map = {"bos_token": "<|im_start|>", "pad_token": "<|im_end|>"}  # noqa: RUF012
    end_of_text = max_id = END
    chat_template = "ChatML"
    gpt2 = Tokenizer("gpt2")

    def encode(self, text):
        special = self.special_tokens
        parts = re.split("(<\\|\\w+\\|>)", text)
        return [t for p in parts for t in ([special[p]] if p in special else self.gpt2.encode(p))]

    def decode(self, ids):
        names = {token: name for name, token in self.special_tokens.items()}
        return "".join(names.get(token) or self.gpt2.decode([token]) for token in ids)

    def apply_chat_template(self, messages, tokenize):
        if messages[0]["role"] != "system":
            messages = [{"role": "system", "content": "You are a patient ferryman."}, *messages]
        return "".join(f"<|im_start|>{m['role']}\n{m['content']}<|im_end|>\n" for m in messages)

    def roles(self, ids):
        """Each token's role, or None for the template's. A turn's end token counts as its own."""
        roles, role, header = [], None, 0
        for at, token in enumerate(ids):
            if token == self.START:
                header = ids.index(self.LINE_END, at)
                role = self.decode(ids[at + 1 : header])
            roles.append(role if at > header else None)
            role = None if token == self.END else role
        return roles


@pytest.fixture(scope="session")
def chat():
    return ChatTokenizer()


@pytest.fixture(scope="session")
def gpt2():
    return ChatTokenizer.gpt2


@pytest.fixture(scope="session")
def texts():
    def make(count, shortest=8, longest=40, seed=0):
        dice = random.Random(seed)
        sizes = [dice.randint(shortest, longest) for _ in range(count)]
        return [" ".join(dice.choices(WORDS, k=size)).capitalize() + "." for size in sizes]

    return make


@pytest.fixture(scope="session")
def conversations(texts):
    said = iter(texts(200, 4, 12))
    return [
        [{"role": role, "content": next(said)} for role in ("user", "assistant") * (1 + n % 3)]
        for n in range(24)
    ]


@pytest.fixture(scope="session")
def padded():
    """Batches of four from (IDs, labels) rows, as a Hugging Face collator makes them."""

    def collate(rows, pad, side="right", mask=True, pad_label=-100, length=None):
        batches = []
        for start in range(0, len(rows), 4):
            some = [(ids[:length], labels[:length]) for ids, labels in rows[start : start + 4]]
            width = max(len(ids) for ids, _ in some)

            def filled(values, filler, width=width):
                extra = [filler] * (width - len(values))
                return values + extra if side == "right" else extra + values

            batch = {"input_ids": [filled(ids, pad) for ids, _ in some]}
            batch["labels"] = [filled(labels, pad_label) for _, labels in some]
            if mask:
                batch["attention_mask"] = [filled([1] * len(ids), 0) for ids, _ in some]
            batches.append(batch)
        return batches

    return collate


@pytest.fixture
def audited(tmp_path):
    """Audits batches as JSON Lines, so that no loader's laws come into it."""

    def run(batches, validation=(), **options):
        lines = [*batches, *({**batch, "split": "validation"} for batch in validation)]
        (tmp_path / "run.jsonl").write_text("\n".join(map(json.dumps, lines)))
        report = audit_pipeline(tmp_path / "run.jsonl", **options)
        assert repr(report).splitlines()[-1].startswith("not checked: ")
        json.dumps(report.as_json())
        return report

    return run


@pytest.fixture
def faults(audited):
    return lambda *arguments, **options: [f.kind for f in audited(*arguments, **options).faults]
