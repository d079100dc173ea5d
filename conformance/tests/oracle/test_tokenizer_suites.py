"""Six models' suites pass `tokenizers`, and fail it under any one setting that changes IDs.

An altered file that passes is put to texts that owe nothing to the suite. If they show other IDs,
the suite has missed a change.
"""

import json
import random
import runpy
import sys
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from tokenwindow_conformance.fixtures.read import BUNDLED, Suite
from tokenwindow_conformance.fixtures.write import write_folder
from tokenwindow_conformance.tokenizer_suites.suite import tokenizer_suite

ADAPTER = Path(__file__).parents[1] / "tokenizers_adapter.py"
MODELS = [
    "openai-community/gpt2",
    "FacebookAI/roberta-base",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "EleutherAI/pythia-70m",
    "google-bert/bert-base-uncased",
    "google-t5/t5-small",
]
# Settings that a file may leave to their defaults, and other values for those that are not flags.
UNWRITTEN = {
    "ByteLevel": {"use_regex": True},
    "Metaspace": {"prepend_scheme": "always", "split": True},
    "model": {"ignore_merges": False, "byte_fallback": False},
}
OTHER_VALUES = {
    "prepend_scheme": ["first", "never"],
    "dropout": [0.1],
    "strip_accents": [True, False],
    "unk_token": ["!", None],
    "continuing_subword_prefix": ["", "@@"],
    "end_of_word_suffix": ["</w>"],
}
OTHER_TYPES = {
    "normalizer": ["NFC", "NFD", "NFKC", "NFKD", "Lowercase", "Nmt", "StripAccents"],
    "pre_tokenizer": ["Whitespace", "WhitespaceSplit", "BertPreTokenizer", "Punctuation"],
}
REMOVED = object()

adapter = runpy.run_path(str(ADAPTER))


@pytest.fixture(scope="module", params=MODELS)
def model(request, tmp_path_factory, unavailable):
    from huggingface_hub import hf_hub_download

    try:
        file = Path(hf_hub_download(request.param, "tokenizer.json"))
    except OSError as error:
        unavailable(f"{request.param} cannot be downloaded: {error}")
    folder = tmp_path_factory.mktemp("suite")
    write_folder(folder, tokenizer_suite(file, "model")[0], "tokenizer")
    return file, folder


def alterations(value, place=()):
    """Each place in the file with each other value, but for the tables of tokens and merges."""
    key = place[-1] if place else None
    if isinstance(value, dict):
        for name, inner in (
            UNWRITTEN.get(key, UNWRITTEN.get(value.get("type"), {})) | value
        ).items():
            if name not in ("vocab", "merges", "version", "truncation", "padding", "type"):
                yield from alterations(inner, (*place, name))
    if isinstance(value, list):
        # Of many added tokens, each setting is altered in the first, a middle one and the last.
        chosen = range(len(value)) if len(value) < 6 else (0, len(value) // 2, len(value) - 1)
        for at in chosen:
            yield (*place, at), REMOVED
            yield from alterations(value[at], (*place, at))
        if place[0] != "added_tokens":
            yield place, value[::-1]
    if len(place) == 1 and isinstance(value, dict):
        yield place, None
    if place and place[0] in OTHER_TYPES and (len(place) == 1 or isinstance(key, int)):
        yield from ((place, {"type": kind}) for kind in OTHER_TYPES[place[0]])
    if key in OTHER_VALUES:
        yield from ((place, other) for other in OTHER_VALUES[key] if other != value)
    elif isinstance(value, bool):
        yield place, not value
    elif isinstance(value, int):
        yield from ((place, value + step) for step in (-1, 1))
    elif isinstance(value, str):
        yield place, value[:-1] + "_"


def altered(settings, place, value):
    if place[0] == "model":
        copy = settings | {"model": dict(settings["model"])}
    else:
        copy = settings | {place[0]: deepcopy(settings.get(place[0]))}
    owner = reduce(getitem, place[:-1], copy)
    if value is REMOVED:
        del owner[place[-1]]
    else:
        owner[place[-1]] = value
    return json.dumps(copy)


def other_texts(codec, settings):
    dice = random.Random(7)
    words = [codec.decode([token]) for token in codec.get_vocab().values()]
    words.sort()
    added = [token["content"] for token in settings["added_tokens"]]
    characters = [chr(point) for point in (*range(0x3100), *range(0xFB00, 0x10000))]
    near = [[" ", "  ", "\n", "\t", "a", "1", "_", "."], characters[0x300:0x370], characters]
    pools = [words, added, [token.swapcase() for token in added], near[0], *near]
    texts = ["".join(dice.choice(dice.choice(pools)) for _ in range(8)) for _ in range(4000)]
    texts += ["b" * length for length in range(1, 300)]
    for name in ("scripts", "emoji", "code", "digits", "white-space"):
        texts += (BUNDLED / "texts" / f"{name}.txt").read_text("utf-8").split("\n")
    return texts + words


def ids(codec, texts):
    return [list(each.ids) for each in codec.encode_batch(texts, add_special_tokens=False)]


def test_the_suite_passes_tokenizers_itself(model, cli):
    file, folder = model
    done = cli(
        "check", "--strict", "--fixtures", folder, "--", sys.executable, ADAPTER, file, "model"
    )
    assert done.returncode == 0, done.text


def test_the_suite_fails_every_alteration_that_changes_ids(model):
    file, folder = model
    source = file.read_text("utf-8")
    settings, original = json.loads(source), adapter["load"](source)
    cases = Suite(folder).cases(["encode"])
    texts = other_texts(original, settings)
    expected = ids(original, texts)
    caught, harmless, missed = [], [], []
    # The post-processor's additions are in no answer, and a decoder gives no IDs.
    changes = alterations(
        {k: v for k, v in settings.items() if k not in ("post_processor", "decoder")}
    )
    for place, value in changes:
        try:
            codec = adapter["load"](altered(settings, place, value))
            wrong = any(
                adapter["result"](codec, c.op, c.args) != c.expected["result"] for c in cases
            )
        except KeyboardInterrupt:
            raise
        except BaseException:  # no tokenizer any more: it raises, or it panics
            continue
        found = caught if wrong else harmless if ids(codec, texts) == expected else missed
        found.append((place, value))
    print(f"{len(caught)} caught, {len(harmless)} change no IDs, {len(missed)} missed")
    assert not missed
    assert len(caught) >= 15
