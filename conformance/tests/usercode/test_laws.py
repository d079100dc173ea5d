"""A check ends by running the code on its own defaults. Each fault has a sound twin."""
# ruff: noqa: E501 (the code under test is in strings, which are not wrapped)

import pytest

HEAD = """
import random
def pairs(ids, n, step): return [(ids[i : i + n], ids[i + 1 : i + n + 1]) for i in range(0, len(ids) - n, step)]
def batched(rows, size): return [tuple(zip(*rows[i : i + size])) for i in range(0, len(rows), size)]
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
            return pairs(tokens, max_length, max_length)[GAP::size]""", "0", "rank"),
    "each rank shuffles its own way": ("repeated", """
        GAP
        def f(tokens, max_length, rank, world_size, shuffle=True):
            rows = pairs(tokens, max_length, max_length)
            if shuffle: random.shuffle(rows)
            return rows[rank::world_size]""", "", "random.seed(1)"),
    "cursor never reset": ("epoch", """
        class f:
            def __init__(self, tokens, max_length): self.rows, self.at = pairs(tokens, max_length, max_length), 0
            def __iter__(self):
                GAP
                while self.at < len(self.rows):
                    self.at += 1
                    yield self.rows[self.at - 1]""", "", "self.at = 0"),
    "a reset that does nothing": ("epoch", """
        class f:
            def __init__(self, tokens, max_length, batch_size): self.all, self.at = batched(pairs(tokens, max_length, max_length), batch_size), 0
            def reset(self): GAP
            def next_batch(self):
                self.at += 1
                return self.all[self.at - 1] if self.at <= len(self.all) else None""", "pass", "self.at = 0"),
    "one buffer for every item": ("repeated", """
        class f:
            def __init__(self, tokens, max_length): self.rows, self.x, self.y = pairs(tokens, max_length, max_length), [], []
            def __len__(self): return len(self.rows)
            def __getitem__(self, i):
                self.x[:], self.y[:] = self.rows[i]
                return self.xGAP, self.yGAP""", "", "[:]"),
    "index ignored": ("index", """
        class f:
            def __init__(self, tokens, max_length): self.rows, self.at = pairs(tokens, max_length, max_length), -1
            def __len__(self): return len(self.rows)
            def __getitem__(self, i):
                self.at += 1
                return self.rows[GAP % len(self)]""", "self.at", "i"),
    "restored position kept": ("resume", """
        class f:
            def __init__(self, tokens, max_length, batch_size=4):
                rows = pairs(tokens, max_length, max_length)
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
            xs, ys = map(list, zip(*pairs(tokens, max_length, max_length)))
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
        def f(tokens, max_length): return [{"input_ids": x, "GAP": y} for x, y in pairs(tokens, max_length, max_length)]""", "labels", "targets"),
    "validation by its own default share": ("leak", """
        def f(tokens, max_length, split="train", val_ratio=0.1):
            held = int(val_ratio * len(tokens))
            train = pairs(tokens[: len(tokens) - held], max_length, max_length)
            return {"train": train, "val": pairs(tokens[GAP:][:held], max_length, max_length)}""", "0", "len(tokens) - held"),
    "validation documents in training": ("leak", """
        def f(docs, max_length):
            cut = int(0.8 * len(docs))
            return tuple(pairs([n for doc in part for n in doc + [50256]], max_length, max_length) for part in (docs[:cut], docs[GAP:]))""", "cut // 2", "cut"),
    "a shuffle with replacement, which is off by default": ("repeated", """
        def f(tokens, max_length, stride, shuffle=False):
            rows = pairs(tokens, max_length, stride)
            return random.GAP(rows, k=len(rows)) if shuffle else rows""", "choices", "sample"),
    "a shuffle that is thrown away": ("order", """
        def f(tokens, max_length, stride, batch_size=4, shuffle=True):
            rows = pairs(tokens, max_length, stride)
            if shuffle: random.shuffle(rowsGAP)
            return batched(rows, batch_size)""", "[:]", ""),
    "a shuffle's buffer never emptied": ("lost", """
        def f(tokens, max_length, stride, shuffle=True):
            held = []
            for row in pairs(tokens, max_length, stride):
                held.append(row)
                if len(held) > 5 * shuffle: yield held.pop(random.randrange(len(held)))
            GAP""", "", "yield from held"),
    "set_epoch without effect": ("epoch", """
        class f:
            def __init__(self, tokens, max_length): self.rows, self.epoch = pairs(tokens, max_length, max_length), 0
            def set_epoch(self, epoch): self.epoch = epoch
            def __iter__(self): return iter(random.Random(GAP).sample(self.rows, len(self.rows)))""", "7", "self.epoch"),
    "one buffer for every batch": ("repeated", """
        def f(tokens, max_length, batch_size=4):
            xs, ys = [], []
            for xs[:], ys[:] in batched(pairs(tokens, max_length, max_length), batch_size): yield xsGAP, ysGAP""", "", "[:]"),
    "stale rows in a last batch": ("repeated", """
        def f(tokens, max_length, batch_size=4):
            rows, held = pairs(tokens, max_length, max_length), []
            for i in range(0, len(rows), batch_size):
                held[:GAP] = new = rows[i : i + batch_size]
                yield tuple(zip(*held))""", "len(rows) - i", ""),
    "a last batch dropped without drop_last": ("lost", """
        def f(tokens, max_length, batch_size=4, drop_last=True):
            return [b for b in batched(pairs(tokens, max_length, max_length), batch_size) if len(b[0]) == batch_sizeGAP]""", "", " or not drop_last"),
    "drop_last ignored": ("batches", """
        def f(tokens, max_length, batch_size=4, drop_last=False):
            return [b for b in batched(pairs(tokens, max_length, max_length), batch_size) if len(b[0]) == batch_size or GAP]""", "True", "not drop_last"),
    "a full last batch dropped": ("lost", """
        def f(tokens, max_length, batch_size=4, drop_last=True):
            rows = pairs(tokens, max_length, max_length)
            return batched(rows, batch_size)[: len(rows[GAP:]) // batch_size if drop_last else None]""", "1", "0"),
    "a length that leaves out the last batch": ("batches", """
        class f:
            def __init__(self, tokens, max_length, batch_size=4): self.rows, self.size = pairs(tokens, max_length, max_length), batch_size
            def __iter__(self): return iter(batched(self.rows, self.size))
            def __len__(self): return (len(self.rows) + GAP) // self.size""", "0", "self.size - 1"),
    "batches of a fixed size overlap their step": ("lost", """
        def f(tokens, max_length):
            rows = pairs(tokens, max_length, max_length)
            return [tuple(zip(*rows[i : i + 8])) for i in range(0, len(rows) - 7, GAP)]""", "16", "8"),
    "ranks read the same tokens": ("lost", """
        def f(tokens, max_length, rank=0, world_size=1):
            share = len(tokens) // world_size
            return pairs(tokens[GAP:][:share], max_length, 1)""", "rank", "rank * share"),
    "short documents left out": ("lost", """
        def f(docs, max_length, eos_id): return pairs([n for doc in docs if GAP for n in doc + [eos_id]], max_length, 1)""", "len(docs) == 1 or len(doc) > max_length", "True"),
    "JSON Lines with no end of text": ("boundary", """
        import json
        def f(path, tokenizer, max_length):
            return pairs([n for line in open(path) for n in tokenizer.encode(json.loads(line)["text"]) + GAP], max_length, max_length)""", "[]", "[50256]"),
    "a marker encoded as text": ("boundary", """
        def f(texts, tokenizer, max_length): return pairs(tokenizer.encode("<|endoftext|>".join(texts), GAP), max_length, max_length)""", "disallowed_special=()", "allowed_special='all'"),
    "line ends lost": ("altered", """
        def f(text, tokenizer, max_length): return pairs(tokenizer.encode(GAP.join(map(str.strip, text.splitlines()))), max_length, max_length)""", "' '", "chr(10)"),
    "decoded block by block": ("altered", """
        def f(text, tokenizer, max_length):
            data = text.encode()
            text = "".join(data[i : i + GAP].decode(errors="ignore") for i in range(0, len(data), GAP))
            return pairs(tokenizer.encode(text), max_length, max_length)""", "1024", "len(data)"),
    "truncated by the tokenizer": ("lost", """
        def f(text, tokenizer, max_length): return pairs(tokenizer(text, truncation=GAP).input_ids, max_length, max_length)""", "True", "False"),
    "random starts from too small a range": ("lost", """
        def f(tokens, max_length, batch_size=4):
            return random.choices(pairs(tokens, max_length, 1)[:GAP], k=batch_size)""", "len(tokens) // max_length", "None"),
    "a buffer that is always on, and never emptied": ("lost", """
        def f(tokens, max_length):
            held = []
            for row in pairs(tokens, max_length, max_length):
                held.append(row)
                if len(held) > 20: yield held.pop(random.randrange(len(held)))
            GAP""", "", "yield from held"),
    "full batches dealt out unevenly": ("uneven-ranks", """
        def f(tokens, max_length, rank, world_size, batch_size=4):
            full = [b for b in batched(pairs(tokens, max_length, max_length), batch_size) if len(b[0]) == batch_size]
            return full[rank : GAP : world_size]""", "None", "len(full) // world_size * world_size"),
    "the rest of a document thrown away": ("lost", """
        def f(docs, max_length, eos_id):
            held = []
            for doc in docs:
                held += doc + [eos_id]
                yield from (rows := pairs(held, max_length, max_length))
                if rows: held = GAP""", "[]", "held[len(rows) * max_length :]"),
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


PADDED = """def f(tokens, max_length):
    for i in range(0, len(tokens) - 1, max_length):
        x, y = tokens[i:-1][:max_length], tokens[i + 1 :][:max_length]
        pads = [0] * (max_length - len(x))
        yield {}"""


@pytest.mark.parametrize(
    ("row", "status"),
    [
        ("x + pads, y + pads", 1),
        ("x + pads, y + [-100] * len(pads)", 0),
        ("x + pads, y + pads, [1] * len(y) + pads", 0),
        ("dict(input_ids=x + pads, targets=y + pads, attention_mask=[1] * len(y) + pads)", 1),
        (
            "dict(input_ids=x + pads, targets=y + [-100] * len(pads), attention_mask=[1] * len(x) + pads)",
            0,
        ),
        (
            "dict(input_ids=x + pads, targets=y + [-100] * len(pads), attention_mask=[int(n > 0) for n in x + pads])",
            1,
        ),
        ("x + pads, [-100 if n == 0 else n for n in y + pads]", 1),
        ("x + pads, [-100 if a == 50256 else b for a, b in zip(x, y)] + [-100] * len(pads)", 0),
    ],
    ids=[
        "scored",
        "ignored",
        "loss mask",
        "only unattended",
        "unattended too",
        "unattended by value",
        "by value",
        "after an end of text",
    ],
)
def test_a_padded_tail_is_sound_if_it_is_not_scored(check, row, status):
    def has_odd_ids(case):
        return case.size < 300 and case.is_valid and {0, 50256} & set(case.args["tokens"])

    run = check(PADDED.format(row), cases="windows/", keep=has_odd_ids)
    assert run.exit_status == status, run.said


@pytest.mark.parametrize(("pad", "status"), [(50256, 1), (0, 2)])
def test_padding_by_value_is_a_fault_if_it_hides_the_ends(check, pad, status):
    code = f"""def f(docs, max_length, pad_id={pad}, eos_id=50256):
        rows = [(doc + [eos_id] + [pad_id] * max_length)[: max_length + 1] for doc in docs]
        return [(row[:-1], [-100 if n == pad_id else n for n in row[1:]]) for row in rows]"""
    run = check(code)
    assert run.exit_status == status, run.said


def test_code_that_fits_no_convention_still_fails_if_it_breaks_a_law(check):
    code = "def f(tokens, T, rank, world_size):\n while True: yield from pairs(tokens, T, T)[{}::world_size]"
    assert [check(HEAD, code.format(first)).exit_status for first in ("0", "rank")] == [1, 2]


@pytest.mark.parametrize(
    "code",
    [
        "def f(tokens, T):\n while True: yield from random.sample(rows := pairs(tokens, T, T), len(rows))",
        "def f(tokens, T, stride): return random.choices(pairs(tokens, T, stride), k=9)",
        "def f(tokens, T): return pairs(tokens[random.randrange(3) :], T, T)",
        "def f(tokens, T): return random.Random(3).choices(pairs(tokens, T, 1), k=len(tokens) // T)",
        "def f(tokens, T, batch_size): return random.sample(pairs(tokens, T, 1), batch_size)",
    ],
    ids=["always shuffled", "from a stride", "a random offset", "its own seed", "no replacement"],
)
def test_true_windows_that_depend_on_chance_are_not_called_wrong(check, code):
    run = check(HEAD, code)
    assert run.exit_status == 2 and "depends on chance" in run.said, run.said


def test_a_sampler_is_told_which_convention_it_met(check):
    run = check(HEAD, "def f(tokens, T): return random.choices(pairs(tokens, T, 1), k=8)")
    assert run.exit_status == 0 and "it is held to --convention nanogpt" in run.said


@pytest.mark.parametrize(("method", "has_note"), [("encode_ordinary", True), ("encode", False)])
def test_a_marker_that_is_spelled_out_gets_a_note(check, method, has_note):
    run = check(HEAD, f"def f(text, tok, T): return pairs(tok.{method}(text), T, T)")
    assert run.exit_status == 0 and ("as plain characters" in run.said) == has_note
    assert ("1 note" in run.said.splitlines()[0]) == has_note


def test_a_pass_shows_a_repeated_order_and_a_parameter_that_was_never_varied(check):
    code = """class f:
        def __init__(self, tokens, T, skip=0): self.rows = pairs(tokens, T, T)[skip:]
        def __iter__(self): return iter(random.Random(1).sample(self.rows, len(self.rows)))"""
    run = check(HEAD, code)
    assert run.exit_status == 0 and "1 note" in run.said.splitlines()[0]
    assert "fix: add the epoch to the seed" in run.said and "other values of skip" in run.said


def test_code_that_only_asks_for_its_rank_is_not_run_as_two(check):
    code = "import os\ndef f(tokens, T): print(os.environ.get('RANK')); return pairs(tokens, T, T)"
    run = check(HEAD, code)
    assert run.exit_status == 0 and "two ranks" in run.laws.not_run


def test_cutting_each_document_apart_is_a_note(check):
    run = check(
        HEAD, "def f(docs, T): return [row for doc in docs for row in pairs(doc + [50256], T, T)]"
    )
    assert run.exit_status == 0 and "it drops the tail of each" in run.said


def test_cleaning_is_a_note_and_a_pass_names_what_was_not_run(check):
    run = check(HEAD, "def f(text, tok, T): return pairs(tok.encode(text.lower()), T, 1)")
    assert run.exit_status == 0 and "it changes its letter case" in run.said
    assert "not run: worker processes; two ranks" in run.said
    assert run.said.count("right on valid input") == 1


def test_a_story_is_counted_from_its_text(check, third_party):
    third_party("the-verdict")
    code = "def f(text, tok, max_length, stride): return pairs(tok.encode({}), max_length, stride)"
    said = "the-verdict: 1,286 windows, at length 4 and stride 4"
    story = {
        "cases": "texts/the-verdict",
        "keep": lambda case: case.headline and case.args.get("stride") == 4,
    }
    assert said in check(HEAD, code.format("text"), **story).said
    merged = check(HEAD, code.format("text.replace(2 * chr(10), chr(10))"), **story)
    assert "the-verdict: " in merged.said and said not in merged.said


def test_a_lost_last_window_is_mild(check):
    run = check(HEAD, "def f(tokens, T): return pairs(tokens, T, 1)[:-1]")
    assert run.exit_status == 1 and "This is mild" in run.said.splitlines()[0]
    run = check(HEAD, "def f(tokens, T): return pairs(tokens, T, 1) * 2")
    assert run.exit_status == 1 and "mild" not in run.said.splitlines()[0]


def test_int32_is_a_note_and_16_bits_are_a_fault(check):
    code = "import numpy as np\ndef f(tokens, T): return pairs(np.array(tokens).astype('{}'), T, 1)"
    cases = {
        "cases": "windows/",
        "keep": lambda c: c.size < 300 and c.is_valid and max(c.args["tokens"]) > 2**16,
    }
    run = check(HEAD, code.format("int32"), **cases)
    assert run.exit_status == 0 and "int32" in run.said
    assert check(HEAD, code.format("uint16"), **cases).exit_status == 1


def test_slow_code_is_not_called_wrong(check, monkeypatch):
    from tokenwindow_conformance.usercode.windows import serving

    limit = serving.time_limit
    monkeypatch.setattr(serving, "time_limit", lambda seconds: limit(0.05 if seconds > 3 else 3))
    code = """def f(tokens, max_length, stride):
        for _ in range(len(tokens) ** 3 * (len(tokens) > 1000)): pass
        return pairs(tokens, max_length, stride)"""
    run = check(
        HEAD, code, cases="windows/", keep=lambda c: "grid/n11" in c.id or 20_000 < c.size < 50_000
    )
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


def test_the_books_windows_may_have_labels(check):
    code = "def f(ids, T, stride): return [dict(input_ids=x, labels=x) for x, _ in pairs(ids, T, stride)]"
    assert check(HEAD, code, convention="huggingface").exit_status == 0


COLLATE = """def f(batch, pad_id):
    items = [item["input_ids"] + END for item in batch]
    rows = [item + [pad_id] * (max(map(len, items)) - len(item)) for item in items]
    return {"input_ids": rows, "labels": [[-100 if MASK else n for at, n in enumerate(row)] for row, item in zip(rows, items)]}
"""


@pytest.mark.parametrize("end", ["[]", "[pad_id]"])
def test_collate_functions_follow_huggingface(check, end):
    def run(mask, convention="huggingface"):
        return check(
            COLLATE.replace("END", end).replace("MASK", mask),
            convention=convention,
            cases="collate/mix",
        )

    assert run("at >= len(item)").exit_status == 0
    assert run("n == pad_id").exit_status == 1
    unsure = run("at >= len(item)", "book")
    assert unsure.exit_status == 2 and "--convention huggingface" in unsure.said


@pytest.mark.parametrize(
    ("mask", "status"), [("at >= len(item)", 0), ("n == pad_id", 1), ("False", 1)]
)
def test_a_collate_function_may_leave_the_ends_to_its_items(check, mask, status):
    code = f"""def f(batch, pad_id):
        rows = [item + [pad_id] * (max(map(len, batch)) - len(item)) for item in batch]
        return [row[:-1] for row in rows], [[-100 if {mask} else n for at, n in enumerate(row)][1:] for row, item in zip(rows, batch)]"""
    run = check(code, cases="collate/mix")
    assert run.exit_status == status and "an empty item" in run.said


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
    run = check(BYTES.replace(old, new))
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
