"""A check ends by running the code on its own defaults. Each fault has a sound twin."""
# ruff: noqa: E501 (the code under test is in strings, which are not wrapped)

import pytest

HEAD = """
import random
def pairs(ids, n, step): return [(ids[i : i + n], ids[i + 1 : i + n + 1]) for i in range(0, len(ids) - n, step)]
"""
# The kind of fault, the code with a gap, and what fills that in the wrong code and in its twin.
TWINS = {
    "rank unused": ("repeated", """
        def f(tokens, max_length, stride, rank=0, world_size=1):
            return pairs(tokens, max_length, stride)[GAP::world_size]""", "0", "rank"),
    "rank from the environment": ("repeated", """
        import os
        def f(tokens, max_length):
            rank, size = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
            return pairs(tokens, max_length, 1)[GAP::size]""", "0", "rank"),
    "each rank shuffles its own way": ("repeated", """
        GAP
        def f(tokens, max_length, rank, world_size, shuffle=True):
            rows = pairs(tokens, max_length, 1)
            if shuffle: random.shuffle(rows)
            return rows[rank::world_size]""", "", "random.seed(1)"),
    "cursor never reset": ("epoch", """
        class f:
            def __init__(self, tokens, max_length): self.rows, self.at = pairs(tokens, max_length, 1), 0
            def __iter__(self):
                GAP
                while self.at < len(self.rows):
                    self.at += 1
                    yield self.rows[self.at - 1]""", "", "self.at = 0"),
    "one buffer for every item": ("repeated", """
        class f:
            def __init__(self, tokens, max_length): self.rows, self.x, self.y = pairs(tokens, max_length, 1), [], []
            def __len__(self): return len(self.rows)
            def __getitem__(self, i):
                self.x[:], self.y[:] = self.rows[i]
                return self.xGAP, self.yGAP""", "", "[:]"),
    "index ignored": ("error", """
        class f:
            def __init__(self, tokens, max_length): self.rows, self.at = pairs(tokens, max_length, 1), -1
            def __len__(self): return len(self.rows)
            def __getitem__(self, i):
                self.at += 1
                return self.rows[GAP % len(self)]""", "self.at", "i"),
    "restored position kept": ("resume", """
        class f:
            def __init__(self, tokens, max_length, batch_size=4):
                rows = pairs(tokens, max_length, 1)
                self.all = [tuple(zip(*rows[i : i + batch_size])) for i in range(0, len(rows), batch_size)]
                self.start = self.at = 0
            def __iter__(self):
                self.at = self.start
                GAP
                for batch in self.all[self.at :]:
                    self.at += 1
                    yield batch
                self.at = 0
            def state_dict(self): return {"at": self.at}
            def load_state_dict(self, state): self.start = state["at"]""", "", "self.start = 0"),
    "inputs and targets shuffled apart": ("shift", """
        def f(tokens, max_length, shuffle=True):
            xs, ys = map(list, zip(*pairs(tokens, max_length, 1)))
            if shuffle: random.Random(1).shuffle(xs); random.Random(GAP).shuffle(ys)
            return xs, ys""", "2", "1"),
    "batches overlap their step": ("lost", """
        def f(tokens, max_length, batch_size=4):
            rows = pairs(tokens, max_length, max_length)
            return [tuple(zip(*rows[i : i + batch_size])) for i in range(0, len(rows), GAP)]""", "batch_size ** 2", "batch_size"),
    "line by line": ("altered", """
        import tiktoken
        def f(text, max_length, stride):
            tokenizer = tiktoken.get_encoding("gpt2")
            return pairs([n for line in text.splitlines(GAP) for n in tokenizer.encode(line)], max_length, stride)""", "", "True"),
    "only ASCII": ("altered", """
        def f(text, tokenizer, max_length): return pairs(tokenizer.encode(text.encode(GAP, "ignore").decode()), max_length, 1)""", "'ascii'", "'utf-8'"),
    "no end of text": ("boundary", """
        def f(documents, tokenizer, max_length, stride):
            return pairs([n for text in documents for n in tokenizer.encode(text) + GAP], max_length, stride)""", "[]", "[50256]"),
    "no separator between lists of IDs": ("boundary", """
        def f(docs, max_length): return pairs([n for doc in docs for n in GAP], max_length, max_length)""", "doc", "[1, *doc, 2]"),
    "only the first document": ("lost", """
        def f(docs, max_length, eos_id): return pairs([n for doc in docsGAP for n in doc + [eos_id]], max_length, 1)""", "[:1]", ""),
    "validation inside training": ("leak", """
        def f(tokens, max_length, stride):
            cut = int(0.9 * len(tokens))
            return pairs(tokens[:GAP], max_length, stride), pairs(tokens[cut:], max_length, stride)""", "None", "cut"),
    "validation by name": ("leak", """
        def f(tokens, max_length, split, train_ratio=0.8):
            cut = int(train_ratio * len(tokens))
            assert len(tokens) - cut > max_length
            return pairs(tokens[:cut] if split == "train" else tokens[GAP:], max_length, max_length)""", "cut // 2", "cut"),
    "split after overlapping": ("leak", """
        def f(tokens, max_length):
            rows = pairs(tokens, max_length, GAP)
            random.Random(0).shuffle(rows)
            return {"train": rows[len(rows) // 5 :], "val": rows[: len(rows) // 5]}""", "1", "max_length"),
    "shifted labels": ("shift", """
        def f(tokens, max_length): return [{"input_ids": x, "GAP": y} for x, y in pairs(tokens, max_length, 1)]""", "labels", "targets"),
}  # fmt: skip


@pytest.mark.parametrize("name", TWINS)
def test_the_fault_is_found_and_its_twin_passes(check, name):
    kind, code, wrong, sound = TWINS[name]
    run = check(HEAD, code.replace("GAP", wrong))
    assert kind in [fault.kind for fault in run.laws.faults], run.said
    assert run.exit_status == 1 and "This is serious" in run.said.splitlines()[0]
    assert "windows, at length" not in run.said
    run = check(HEAD, code.replace("GAP", sound))
    assert run.exit_status == 0, run.said


def test_cleaning_is_a_note_and_a_pass_names_what_was_not_run(check):
    run = check(HEAD, "def f(text, tok, T): return pairs(tok.encode(text.lower()), T, 1)")
    assert run.exit_status == 0 and "it changes its letter case" in run.said
    assert "not run: worker processes; two ranks" in run.said
    assert run.said.count("right on valid input") == 1


def test_a_story_is_counted_from_its_text(check, third_party):
    third_party("the-verdict")
    code = "def f(text, tok, max_length, stride): return pairs(tok.encode({}), max_length, stride)"
    said = "the-verdict: 1,286 windows, at length 4 and stride 4"
    assert said in check(HEAD, code.format("text"), cases="texts/").said
    joined = check(HEAD, code.format("' '.join(text.split())"), cases="texts/")
    assert "the-verdict: " in joined.said and said not in joined.said


def test_a_lost_last_window_is_mild(check):
    run = check(HEAD, "def f(tokens, T): return pairs(tokens, T, 1)[:-1]")
    assert run.exit_status == 1 and "This is mild" in run.said.splitlines()[0]
    run = check(HEAD, "def f(tokens, T): return pairs(tokens, T, 1) * 2")
    assert run.exit_status == 1 and "mild" not in run.said.splitlines()[0]


def test_int32_is_a_note_and_16_bits_are_a_fault(check):
    code = "import numpy as np\ndef f(tokens, T): return pairs(np.array(tokens).astype('{}'), T, 1)"
    run = check(HEAD, code.format("int32"), cases="windows/")
    assert run.exit_status == 0 and "int32" in run.said
    assert check(HEAD, code.format("uint16"), cases="windows/").exit_status == 1


def test_slow_code_is_not_called_wrong(check, monkeypatch):
    from tokenwindow_conformance.usercode.windows import serving

    limit = serving.time_limit
    monkeypatch.setattr(serving, "time_limit", lambda seconds: limit(0.05 if seconds > 3 else 3))
    code = """def f(tokens, max_length, stride):
        for _ in range(len(tokens) ** 3 * (len(tokens) > 1000)): pass
        return pairs(tokens, max_length, stride)"""
    run = check(HEAD, code, cases="windows/")
    assert (run.exit_status, run.verdict) == (2, "too slow")
    assert "wrong" not in run.said and "flushed" not in run.said


@pytest.mark.parametrize(
    "code",
    [
        """def f(docs, max_length, pad_id=0):
            bins = []
            for piece in sorted((d[i : i + max_length] for d in docs for i in range(0, len(d), max_length)), key=len, reverse=True):
                fits = [b for b in bins if len(b) + len(piece) <= max_length] or [bins.append([]) or bins[-1]]
                max(fits, key=len).extend(piece)
            return [{"input_ids": b + [pad_id] * (max_length - len(b)), "labels": b + [-100] * (max_length - len(b))} for b in bins]""",
        "def f(tokens, max_length):\n while True: yield from pairs(tokens, max_length, max_length)",
        "def f(conversations, tokenizer, max_length): return [c['messages'][0]['content'] for c in conversations]",
    ],
    ids=["best-fit packer", "endless", "chat"],
)
def test_code_that_fits_no_convention_is_sent_to_audit(check, code):
    run = check(HEAD, code)
    assert run.exit_status == 2 and "tokenwindow audit a.py:loader" in run.said


def test_a_separator_after_the_document_is_sound_under_huggingface(check):
    code = """def f(texts, tokenizer, block_size):
        ids = [n for text in texts for n in tokenizer.encode(text) + [tokenizer.eos_token_id]]
        rows = [ids[i - block_size : i] for i in range(block_size, len(ids) + 1, block_size)]
        return [{"input_ids": row, "labels": row} for row in rows]"""
    assert check(code, convention="huggingface").exit_status == 0


COLLATE = """def f(batch, pad_id):
    items = [item["input_ids"] + END for item in batch]
    rows = [item + [pad_id] * (max(map(len, items)) - len(item)) for item in items]
    return {"input_ids": rows, "labels": [[-100 if MASK else n for at, n in enumerate(row)] for row, item in zip(rows, items)]}
"""


@pytest.mark.parametrize("end", ["[]", "[pad_id]"])
def test_collate_functions_follow_huggingface(check, end):
    def run(mask, convention="huggingface"):
        return check(
            COLLATE.replace("END", end).replace("MASK", mask), convention=convention, cases=""
        )

    assert run("at >= len(item)").exit_status == 0
    assert run("n == pad_id").exit_status == 1
    unsure = run("at >= len(item)", "book")
    assert unsure.exit_status == 2 and "--convention huggingface" in unsure.said


BYTES = """
CALLS = iter(range(1000))
class f:
    special_tokens = {"<|end|>": 256}
    def encode(self, text):
        return [n for part in text.split("<|end|>") for n in [*part.encode(), 256]][:-1]
    def decode(self, ids): return b"".join(bytes([n]) if n < 256 else b"<|end|>" for n in ids).decode()
"""


@pytest.mark.parametrize(
    ("kinds", "old", "new"),
    [
        ([], "", ""),
        (
            ["round-trip"],
            "part.encode()",
            "part.encode('latin-1', 'replace').decode('latin-1').encode()",
        ),
        (["special-token"], 'text.split("<|end|>")', "[text]"),
        (
            ["unsteady"],
            "[*part.encode(), 256]][:-1]",
            "[*part.encode(), 256]][:-1] + [256] * (next(CALLS) // 20)",
        ),
    ],
)
def test_a_tokenizer_of_ones_own_is_held_to_laws(check, kinds, old, new):
    run = check(BYTES.replace(old, new), cases="")
    assert set(kinds) <= {fault.kind for fault in run.laws.faults}, run.said
    assert run.exit_status == bool(kinds) and "not declared" not in run.said


def test_a_tokenizer_that_takes_a_vocabulary_and_merges_is_given_gpt2s(serve):
    code = """
        import re
        class Tokenizer:
            def __init__(self, vocab, merges):
                self.ids, self.ranks = {token: n for n, token in vocab.items()}, {pair: n for n, pair in enumerate(merges)}
            def encode(self, text):
                ids = []
                for word in re.findall(r" ?\\w+| ?[^\\w\\s]+|\\s+(?!\\S)|\\s+", text):
                    parts = [bytes([byte]) for byte in word.encode()]
                    while found := [(self.ranks[p], n) for n, p in enumerate(zip(parts, parts[1:])) if p in self.ranks]:
                        at = min(found)[1]
                        parts[at : at + 2] = [parts[at] + parts[at + 1]]
                    ids += [self.ids[part] for part in parts]
                return ids
    """
    served = serve("a.py:Tokenizer", code)
    assert (
        served.greeting["encodings"][0] == "gpt2" and "vocab and merges are GPT-2's" in served.said
    )
    assert served.ask("encode", text="Hello world", special="ordinary") == {"tokens": [15496, 995]}
