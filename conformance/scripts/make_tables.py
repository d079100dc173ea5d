"""Rebuild the generated tables in fixtures/tables from their sources: `tox -e tables`."""

import hashlib
import json
import sys
from pathlib import Path

import tiktoken.load
import tiktoken.model
import unicodedata2
from huggingface_hub import hf_hub_download
from unicode_classes import as_ranges, key_to_a_line, members

TABLES = Path(__file__).parents[2] / "fixtures" / "tables"

# No GPT-2 token holds these two bytes in a row, so they can stand between tokens.
SEPARATOR = b"\xff\xfe"
GPT2_SOURCES = {
    "merges.txt": "1ce1664773c50f3e0cc8842619a93edc4624525b728b188a9e0be33b7726adc5",
    "vocab.json": "196139668be63f3b5d6574427317ae82f612a97c5d1cdaf36ed2256dbf636783",
}


def gpt2_ranks() -> bytes:
    paths = [str(hf_hub_download("openai-community/gpt2", name)) for name in GPT2_SOURCES]
    for path, digest in zip(paths, GPT2_SOURCES.values(), strict=True):
        if hashlib.sha256(Path(path).read_bytes()).hexdigest() != digest:
            sys.exit(f"{path} is not the file that OpenAI published")
    ranks = tiktoken.load.data_gym_to_mergeable_bpe_ranks(paths[0], paths[1])
    return SEPARATOR.join(sorted(ranks, key=ranks.__getitem__))


def unicode_classes() -> bytes:
    if unicodedata2.unidata_version != "16.0.0":
        sys.exit("install unicodedata2==16.0.0")
    classes = members(unicodedata2.category)
    return key_to_a_line({name: as_ranges(points) for name, points in classes.items()})


def models() -> bytes:
    known = json.loads((TABLES / "encodings.json").read_bytes())
    sources = {
        "names": tiktoken.model.MODEL_TO_ENCODING,
        "prefixes": tiktoken.model.MODEL_PREFIX_TO_ENCODING,
    }
    table = {
        kind: {model: encoding for model, encoding in source.items() if encoding in known}
        for kind, source in sources.items()
    }
    return (json.dumps(table, indent=2, sort_keys=True) + "\n").encode()


if __name__ == "__main__":
    (TABLES / "gpt2.ranks").write_bytes(gpt2_ranks())
    (TABLES / "unicode-16.0.json").write_bytes(unicode_classes())
    (TABLES / "models.json").write_bytes(models())
