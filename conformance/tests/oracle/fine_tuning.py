"""Tiny models under the real Trainer and SFTTrainer. As a script, it trains one and saves it."""

import sys

from datasets import Dataset
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import (
    DataCollatorForLanguageModeling,
    GPT2Config,
    GPT2LMHeadModel,
    PreTrainedTokenizerFast,
    Trainer,
    TrainingArguments,
)

WORDS = ["<pad>", "<end>", *"abcdefgh"]
SETTINGS = {"per_device_train_batch_size": 2, "use_cpu": True, "bf16": False, "report_to": []}


def parts():
    engine = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, "<pad>"))
    engine.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=engine, pad_token="<pad>", eos_token="<end>"
    )
    sizes = {"n_embd": 8, "n_layer": 1, "n_head": 1, "bos_token_id": 1, "eos_token_id": 1}
    return tokenizer, GPT2LMHeadModel(GPT2Config(vocab_size=12, **sizes))


def plain(out, **settings):
    tokenizer, model = parts()
    return Trainer(
        model,
        TrainingArguments(out, num_train_epochs=2, **SETTINGS, **settings),
        DataCollatorForLanguageModeling(tokenizer, mlm=False),
        [{"input_ids": [2, 3, 4, 1]}, {"input_ids": [5, 6, 1]}] * 2,
        [{"input_ids": [8, 9, 1]}],
        processing_class=tokenizer,
    )


def completions(out):
    from trl import SFTConfig, SFTTrainer

    tokenizer, model = parts()
    rows = [{"prompt": "a b", "completion": " c d "}, {"prompt": "e", "completion": " f "}]
    return SFTTrainer(
        model,
        SFTConfig(out, **SETTINGS),
        train_dataset=Dataset.from_list(rows * 2),
        eval_dataset=Dataset.from_list(rows[:1]),
        processing_class=tokenizer,
    )


if __name__ == "__main__":
    trainer = {"plain": plain, "completions": completions}[sys.argv[1]]("out")
    trainer.train()
    trainer.save_model()
