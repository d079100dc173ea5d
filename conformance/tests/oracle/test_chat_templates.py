"""`audit` on every chat template that TRL ships, with masks that transformers itself makes."""

import copy
import json
import re
from importlib.util import find_spec
from pathlib import Path

import pytest
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from tokenwindow_conformance import audit_pipeline

TEMPLATES = sorted(Path(find_spec("trl").origin).parent.rglob("*.jinja"))
SAID = ["When does the ferry leave?", "At dawn, if the river is calm.", "And if not?", "It waits."]
TURNS = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(SAID)]
CALL = {"type": "function", "function": {"name": "timetable", "arguments": {"day": "Monday"}}}
CONVERSATIONS = [
    TURNS,
    TURNS[:2],
    TURNS[2:],
    [{"role": "system", "content": "You work at the harbour."}, *TURNS],
    [TURNS[0], TURNS[1] | {"reasoning_content": "It leaves early."}],
    [
        TURNS[0],
        {"role": "assistant", "content": "", "tool_calls": [CALL]},
        {"role": "tool", "name": "timetable", "content": "Six in the morning."},
        TURNS[1],
    ],
    [{"role": "user", "content": "Tell me of the island. " * 30}, TURNS[1]],
]


def tokenizer_for(template, markers_are_tokens):
    """One token a byte, and perhaps one for each of the template's markers."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    engine = Tokenizer(models.BPE({letter: at for at, letter in enumerate(alphabet)}, []))
    engine.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    engine.decoder = decoders.ByteLevel()
    markers = re.findall(r"<[^<>\s'\"{}]+>|\[/?[A-Z_]+\]", template) if markers_are_tokens else []
    engine.add_special_tokens(sorted(set(markers)))
    names = {"bos_token": "<s>", "eos_token": "</s>", "pad_token": "<pad>"}
    return PreTrainedTokenizerFast(tokenizer_object=engine, chat_template=template, **names)


def encoded(tokenizer, messages):
    """With content as text, or as a vision model's list. None if the template takes neither."""
    as_lists = copy.deepcopy(messages)
    for message in as_lists:
        message["content"] = [{"type": "text", "text": message["content"]}]
    has_tags = bool(re.search(r"\{%-?\s*generation", tokenizer.chat_template))
    for each in (messages, as_lists):
        try:
            row = tokenizer.apply_chat_template(each, return_assistant_tokens_mask=has_tags)
        except Exception:  # many templates refuse a system turn, or tools
            continue
        if messages[-1]["content"] in tokenizer.decode(row["input_ids"]):
            return row["input_ids"], row.get("assistant_masks")


@pytest.mark.parametrize("markers_are_tokens", [True, False])
@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: path.stem)
def test_turns_are_found_and_no_fault_is_false(tmp_path, path, markers_are_tokens):
    tokenizer = tokenizer_for(path.read_text(encoding="utf-8"), markers_are_tokens)
    rows = list(filter(None, (encoded(tokenizer, messages) for messages in CONVERSATIONS)))

    def audited(masks, **options):
        lines = [
            {"input_ids": ids, "loss_mask": m} for (ids, _), m in zip(rows, masks, strict=True)
        ]
        (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, lines)))
        return audit_pipeline(tmp_path / "rows.jsonl", tokenizer=tokenizer, **options)

    everything = [[1] * len(ids) for ids, _ in rows]
    report = audited(everything, scored="all")
    assert report.ok and report.statistics()["template"] == "the chat template", repr(report)
    if rows[0][1]:
        assert (report := audited([mask for _, mask in rows], scored="assistant")).ok, repr(report)

    # The last answer of the first conversation is masked up to its last word.
    ids, text = rows[0][0], tokenizer.decode(rows[0][0])
    late = len(tokenizer.encode(text[: text.rindex("waits")], add_special_tokens=False))
    everything[0] = [0] * late + [1] * (len(ids) - late)
    assert "scoring starts inside 1 answer" in [f.summary for f in audited(everything).faults]
