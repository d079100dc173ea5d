"""Trains a tiny chat model, with a common mistake that `tokenwindow audit` finds."""

import json
from pathlib import Path

import transformers

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
config = transformers.LlamaConfig(
    vocab_size=len(tokenizer), hidden_size=64, intermediate_size=64, num_hidden_layers=1
)

lines = Path(__file__).with_name("chats.jsonl").read_text(encoding="utf-8").splitlines()
rows = [tokenizer.apply_chat_template(json.loads(line)["messages"]) for line in lines]

transformers.Trainer(
    transformers.LlamaForCausalLM(config),
    transformers.TrainingArguments(per_device_train_batch_size=4, save_strategy="no"),
    data_collator=transformers.DataCollatorForLanguageModeling(tokenizer, mlm=False),
    train_dataset=rows,
    processing_class=tokenizer,
).train()
