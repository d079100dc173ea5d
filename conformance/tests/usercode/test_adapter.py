"""FILE:NAME: the adapter around a user's own class or function."""
# ruff: noqa: E501 (the code under test is in strings, which are not wrapped)

import json
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.ports.port import Port
from tokenwindow_conformance.usercode.calls import data_forms
from tokenwindow_conformance.usercode.python.live import port_of
from tokenwindow_conformance.usercode.windows import serving

SOURCES = Path(__file__).with_name("sources")
PAIRS = """
def pairs(tokens, max_length, stride):
    starts = range(0, len(tokens) - max_length, stride)
    return [(tokens[i : i + max_length], tokens[i + 1 : i + max_length + 1]) for i in starts]
"""
FOUR = {"tokens": [10, 11, 12, 13], "max_length": 2, "stride": 1}
TWO_ROWS = {"inputs": [[10, 11], [11, 12]], "targets": [[11, 12], [12, 13]]}


WITH_STRIDE = """pairs columns arrays records triples runs overlapping batches WithMethod WithFields
configured with_tiktoken with_transformers documents"""
STRIDE_ONE = """oddly_named tersely_named by_global Lazy Characters characters_as_they_come words_by_frequency
utf8_bytes with_vocabulary binary_file caching_file dataset_and_more"""
RIGHT = {
    **{f"right.py:{name}": None for name in WITH_STRIDE.split()},
    **{f"right.py:{name}": 1 for name in STRIDE_ONE.split()},
    "right.py:Blocks": "length",
    "right.py:Spans": "length+1",
    "right.py:Halves": None,
    **{f"right.php:{name}": None for name in ("pairs", "Items", "withProvider")},
    **{f"right.php:{name}": 1 for name in ("Walked", "byCharacter", "byGlobal")},
    **{f"right.mjs:{name}": None for name in ("pairs", "Child", "columns")},
    **{f"right.mjs:{name}": 1 for name in ("withTiktoken", "byGlobal")},
}


@pytest.mark.parametrize(("target", "stride"), RIGHT.items())
def test_right_code_passes_in_any_shape(serve, target, stride):
    served = serve(target)
    assert served.wrong(prefix="windows/grid/n11", at_least=4) == []
    assert served.wrong(prefix="windows/grid/n3", at_least=1) == []  # two rows, or two columns?
    assert served.greeting["stride"] == stride


BUGS = {
    "loses the last window": ("len(tokens) - max_length,", "len(tokens) - max_length - 1,"),
    "has a short last target": ("len(tokens) - max_length,", "len(tokens) - max_length + 1,"),
    "does not shift": ("i + 1 : i + max_length + 1", "i : i + max_length"),
    "shifts twice": ("i + 1 : i + max_length + 1", "i + 2 : i + max_length + 2"),
    "skips the first token": ("range(0,", "range(1,"),
}
WRAPPED = """columns records runs batches with_tiktoken characters_as_they_come words_by_frequency
utf8_bytes"""


@pytest.mark.parametrize("bug", BUGS)
@pytest.mark.parametrize("name", WRAPPED.split())
def test_no_shape_hides_a_bug(serve, name, bug):
    if name == "runs" and bug == "shifts twice":
        bug = "skips the first token"  # a run has no target of its own to shift
    code = (SOURCES / "right.py").read_text().replace(*BUGS[bug], 1)
    assert serve(f"wrong.py:{name}", code).wrong(prefix="windows/grid/n10")


@pytest.mark.parametrize("target", ["right.php:floats", "right.mjs:floats"])
def test_floats_stay_floats(serve, target):
    assert json.dumps(serve(target).ask()["inputs"]) == "[[10.0, 11.0], [11.0, 12.0]]"


@pytest.mark.parametrize("apart", [False, True])
def test_shuffled_rows_are_sorted_as_pairs(serve, apart):
    code = f"""import random\ndef f(tokens, max_length, stride):
        rows = pairs(tokens, max_length, stride)
        random.shuffle(rows)
        targets = [y for _, y in rows]
        if {apart}: random.shuffle(targets)
        return [[x] for x, _ in rows], [[y] for y in targets]
    """
    assert bool(serve("a.py:f", PAIRS + code).wrong()) == apart


def test_a_sampler_of_a_training_split_is_not_blamed(serve):
    code = """import random\ndef f(data, block_size, batch_size):
        return random.choices(pairs(data[: len(data) * 8 // 10], block_size, 1), k=batch_size)
    """
    assert "first 80%" in serve("a.py:f", PAIRS + code, convention="nanogpt").said


def test_what_is_only_recorded_gets_no_allowance(serve):
    code = PAIRS + "def f(tokens, max_length): return pairs(tokens, max_length, 1)[::-1]"
    assert serve("a.py:f", code).ask() == TWO_ROWS
    assert serve("a.py:f", code, is_judged=False).ask()["inputs"] == [[11, 12], [10, 11]]


def test_floats_stay_floats_through_a_numbering(serve):
    code = PAIRS + "def f(text, seq_len): return pairs([float(ord(c)) for c in text], seq_len, 1)"
    assert json.dumps(serve("a.py:f", code).ask()["inputs"]) == "[[10.0, 11.0], [11.0, 12.0]]"


def test_a_wrong_length_shows(serve):
    code = (
        (SOURCES / "right.py").read_text().replace("len(self.data) - self.size", "len(self.data)")
    )
    assert serve("a.py:Lazy", code).ask()["targets"] == [[11, 12], [12, 13], [13], []]


@pytest.mark.parametrize(
    "code",
    [
        "def f(tokens, max_length, stride): return pairs(tokens, max_length, 1)",
        "def f(tokens, max_length, stride): return pairs(tokens, stride, max_length)",
        "def f(tokens, max_length, stride): return [p[::-1] for p in pairs(tokens, max_length, stride)]",
        "def f(tokens, max_length, stride): return pairs([n + 1 for n in tokens], max_length, stride)",
        "seq_len = 4\ndef f(tokens, max_length, stride): return pairs(tokens, seq_len, stride)",
        """def f(txt, tokenizer, max_length):
            ids = tokenizer.encode(txt)
            return [(ids[i:][:max_length], ids[i + 1:][:max_length]) for i in range(len(txt) - max_length)]
        """,
        """class f:
            rows = []
            def __init__(self, tokens, max_length, stride): self.rows += pairs(tokens, max_length, stride)
            def __iter__(self): return iter(self.rows)
        """,
        """class f:
            def __init__(self, tokens, max_length): self.rows = pairs(tokens, max_length, 1)
            def __iter__(self): return iter(self.rows)
            def __len__(self): return len(self.rows) + 1
        """,
        """import numpy as np\ndef f(tokens, T):
            starts = range(len(tokens) - T + 1)
            return np.array([tokens[i:i + T] for i in starts]), np.array([tokens[i + 1:i + T + 1] for i in starts])
        """,
    ],
    ids=["stride ignored", "arguments swapped", "pair swapped", "IDs changed", "stale global",
         "characters counted", "shared rows", "wrong __len__", "always ragged"],
)  # fmt: skip
def test_slips_of_wiring_show(serve, code, monkeypatch):
    monkeypatch.setattr(
        data_forms, "find_spec", lambda _: None
    )  # importing torch would take seconds
    assert serve("a.py:f", PAIRS + code).wrong()


def test_exceptions_are_refusals_only_on_invalid_input_and_on_purpose(serve):
    code = """def f(tokens, max_length, stride):
        assert len(tokens) > max_length and tokens[0] != 7, "too few"
        return pairs(tokens, max_length, 1 / stride and stride)
    """
    served = serve("a.py:f", PAIRS + code)
    assert served.ask(max_length=4)["code"] == "too_short"
    assert served.ask(stride=0)["code"] == "raised"
    raised = {"code": "raised", "message": "AssertionError: too few (a.py, line 6)"}
    assert served.ask(tokens=[7, 8, 9]) == raised


@pytest.mark.parametrize("target", ["right.php:Items", "right.mjs:Items"])
def test_other_languages_refuse_too(serve, target):
    refusal = serve(target).ask(stride=0)
    assert refusal["code"] == "invalid_argument"
    assert f"must be positive ({target.split(':')[0]}, line " in refusal["message"]


def test_php_is_started_again_after_it_dies(serve):
    served = serve("right.php:dies")
    assert served.ask() == {"code": "raised", "message": "it ended the program: four"}
    assert served.ask(tokens=[1, 2, 3]) == {"inputs": [[1, 2]], "targets": [[2, 3]]}


def test_what_a_form_cannot_hold_is_unsupported(serve):
    served = serve(
        "a.py:f",
        PAIRS + "import numpy\ndef f(path, T): return pairs(numpy.fromfile(path, 'u2'), T, 1)",
    )
    assert served.ask() == TWO_ROWS
    assert served.ask(tokens=[1, 2, 70000])["code"] == "unsupported"
    assert "max_id" not in served.greeting


def test_endless_code_is_stopped(serve, monkeypatch):
    code = """def f(tokens, max_length, stride):
        while len(tokens) == 5:
            try: pass
            except Exception: pass
        for _ in range(1 if len(tokens) > 4 else 1000): yield from pairs(tokens, max_length, stride)
    """
    served, limit = serve("a.py:f", PAIRS + code), serving.time_limit
    assert "stopped after 108 rows" in served.ask()["message"]
    monkeypatch.setattr(serving, "time_limit", lambda _: limit(0.05))
    assert "endless loop" in served.ask(tokens=[1, 2, 3, 4, 5])["message"]


def test_only_what_the_name_needs_is_run(serve):
    Path("tools.py").write_text(f"import not_installed\nraise SystemExit\n{PAIRS}")
    Path("first.txt").write_text("0")
    code = """
        import not_installed, sys
        from tools import *
        text = open("missing.txt").read()
        FIRST = int(open("first.txt").read())
        class Base: pass
        class Windows(Base):
            def __init__(self, tokens: not_installed.Ids, max_length, stride):
                self.rows = pairs(tokens[FIRST:], max_length, stride)
            def plot(self): not_installed.plot(text)
        Base = None
        Windows.__iter__ = lambda self: iter(self.rows)
        input = 3
        while True: Windows(text, 4, 4)
    """
    assert serve("a.py:Windows", code).ask() == TWO_ROWS


def test_a_notebook_gives_its_last_sound_definition(serve):
    cells = [
        "%matplotlib inline\n!pip install torch\ndef f(tokens, max_length): return []",
        f"%%time\n{PAIRS}for _ in []:\n    !ls\nfiles = !ls\npairs?",
        "  def f(tokens, max_length):\n      return pairs(tokens, max_length, 1)",
        "def f(tokens, max_length:",
    ]
    notebook = {"cells": [{"cell_type": "code", "source": c.splitlines(True)} for c in cells]}
    served = serve("a.ipynb:f", json.dumps(notebook).encode("utf-8-sig"))
    assert served.ask() == TWO_ROWS
    assert "was skipped: a.ipynb, code cell 4, line 1" in served.said


@pytest.mark.parametrize(
    ("target", "content"),
    [
        ("a.py:pairs", PAIRS.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.py:pairs", f"# coding: latin-1\n# café{PAIRS}".encode("latin-1")),
        (
            "a.php:pairs",
            (SOURCES / "right.php").read_text().replace("\n", "\r\n").encode("utf-8-sig"),
        ),
        (
            "a.mjs:pairs",
            (SOURCES / "right.mjs").read_text().replace("\n", "\r\n").encode("utf-8-sig"),
        ),
    ],
    ids=["BOM and CRLF", "coding line", "PHP", "JavaScript"],
)
def test_files_as_users_save_them(serve, target, content):
    assert serve(target, content).ask() == TWO_ROWS


@pytest.mark.parametrize(
    ("target", "code", "hints", "message"),
    [
        ("a.py:pair", PAIRS, [], "a.py does not define pair\nIt defines pairs."),
        ("a.py:", PAIRS, [], "say what to check, as in a.py:pairs"),
        ("a.py:f", "def f(:", [], "not valid Python: a.py, line 1"),
        ("a.py:f", "f = 'é'".encode("utf-16"), [], "save it as UTF-8"),
        ("a.ipynb:f", "[]", [], "not a Jupyter notebook"),
        ("a.py:f", "f = 3", [], "f is not a class, a function or a tokenizer"),
        ("a.py:f", "import absent\nclass f(absent.Base): pass", [], "Install what it needs"),
        ("a.py:f", "def f(tokens, seq_len, knob): pass", [], "--arg knob=VALUE"),
        (
            "a.py:f",
            "def f(tokens, seq_len): pass",
            [],
            "def windows_from_f(tokens, max_length, stride):",
        ),
        ("a.py:f", PAIRS + "def f(tokens): return pairs(tokens, 9, 1)", [], "named like a length"),
        ("a.py:f", PAIRS + "def f(tokens, k): return pairs(tokens, 9, k)", [], "--arg k=VALUE"),
        (
            "a.py:f",
            PAIRS + "def f(ids, T): return pairs(ids[: len(ids) * 9 // 10], T, 1)",
            [],
            "90%",
        ),
        ("a.py:pairs", PAIRS, ["hop=stride"], "--arg names hop"),
        ("a.py:pairs", PAIRS, ["stride"], "--arg takes NAME=VALUE"),
        ("right.php:Missing", None, [], "does not define Missing"),
        ("a.php:f", "<?php function f($tokens) { return +; }", [], "ParseError"),
        ("a.mjs:f", "function f(tokens) { return +; }", [], "SyntaxError"),
    ],
)
def test_what_cannot_be_checked_says_why(serve, target, code, hints, message):
    served = serve(target, code, *hints)
    assert not served.service
    assert message in served.said


def test_hints_give_roles_and_literals(serve):
    code = "def f(a, b, c, skip): return pairs(a[skip[0]:], b - 1, c)"
    served = serve("a.py:f", PAIRS + code, "a=tokens", "b=length+1", "c=stride", "skip=[0]")
    assert served.ask() == TWO_ROWS
    assert (
        "a is a list of IDs, b is the length plus one, c is the stride\nfor this check, skip is [0]"
        in served.said
    )


def test_a_sampler_gives_its_random_rows(serve):
    code = """
        import random
        block_size, batch_size = 256, 12
        train_data = load("missing.bin")
        def get_batch(split):
            data = train_data if split == "train" else val_data
            starts = [random.randrange(len(data) - block_size) for _ in range(batch_size)]
            return [data[i:][:block_size] for i in starts], [data[i + 1:][:block_size] for i in starts]
    """
    rows = serve("a.py:get_batch", code, convention="nanogpt").ask()
    assert len(rows["inputs"]) == 64
    assert {(*x, *y) for x, y in zip(*rows.values(), strict=True)} == {
        (10, 11, 11, 12),
        (11, 12, 12, 13),
    }


BLOCKS = """
    class Loader:
        def __init__(self, tokens, B, T, rank, world_size):
            self.rows = [(tokens[i:i + T], tokens[i + 1:i + T + 1]) for i in range(0, len(tokens) - T, T)]
            self.B, self.rank, self.ranks, self.step = B, rank, world_size, -1
        def next_batch(self):
            self.step = (self.step + 1) % (len(self.rows) // (self.B * self.ranks))
            return tuple(zip(*self.rows[self.B * (self.rank + self.step * self.ranks):][:self.B]))
"""


def test_an_endless_loader_gives_blocks(serve):
    served = serve("a.py:Loader", BLOCKS, convention="llm.c")
    assert served.greeting["ops"] == ["blocks", *serving.OWN_OPS]
    sizes = {"max_length": 2, "batch_size": 1, "rank": 1, "world_size": 2, "steps": 3}
    batches = served.ask("blocks", tokens=list(range(10)), **sizes)
    assert batches == {
        "inputs": [[[2, 3]], [[6, 7]], [[2, 3]]],
        "targets": [[[3, 4]], [[7, 8]], [[3, 4]]],
    }


def test_an_endless_loader_is_told_its_convention(check):
    assert "--convention llm.c" in check(BLOCKS, "f = Loader").said


def test_labels_are_not_shifted_by_us(serve):
    code = """
        def main():
            block_size = parse_arguments()
            def group(examples):
                ids = sum(examples["input_ids"], [])
                rows = [ids[i - block_size : i] for i in range(block_size, len(ids) + 1, block_size)]
                return {"input_ids": rows, "labels": rows}
    """
    served = serve("a.py:group", code, convention="huggingface")
    assert served.ask(stride=2) == {"inputs": [[10, 11], [12, 13]], "targets": [[10, 11], [12, 13]]}


COLLATE = """
    def collate(batch, pad_token_id=50256, ignore_index=-100, allowed_max_length=None, device="cuda"):
        width = max(map(len, batch))
        xs = [item + [pad_token_id] * (width - len(item)) for item in batch]
        ys = [(item + [pad_token_id])[1:] + [ignore_index] * (width - len(item)) for item in batch]
        return [x[:allowed_max_length] for x in xs], [y[:allowed_max_length] for y in ys]
    def fixed(batch): return collate([item["input_ids"] for item in batch], 0, -1)
    def unmasked(batch, pad_id): return collate(batch, pad_id, pad_id)
    class Collator:
        def __init__(self, tokenizer, max_length): self.options = tokenizer.pad_token_id, -100, max_length
        def __call__(self, features): return dict(zip(("input_ids", "labels"), collate(features, *self.options)))
"""


@pytest.mark.parametrize("name", ["collate", "fixed", "Collator", "unmasked"])
def test_collate_functions(serve, name):
    assert bool(serve(f"a.py:{name}", COLLATE).wrong("collate")) == (name == "unmasked")


TOKENIZERS = """
    import tiktoken
    gpt2 = tiktoken.get_encoding("gpt2")
    def encode(text): return gpt2.encode_ordinary(text.strip())
    class Tokenizer:
        def __init__(self): self.inner = tiktoken.encoding_for_model("gpt2")
        def encode(self, text): return self.inner.encode(text, allowed_special="all")
        def decode(self, ids): return self.inner.decode(ids)
    class Bytes:
        def encode(self, text): return list(text.encode())
"""


@pytest.mark.parametrize(
    ("name", "modes", "ids"),
    [
        ("gpt2", ["allow", "ordinary", "reject"], [257]),
        ("Tokenizer", ["allow"], [257]),
        ("encode", ["ordinary"], [64]),
    ],
)
def test_tokenizers_declare_their_encoding_and_modes(serve, name, modes, ids):
    served = serve(f"a.py:{name}", TOKENIZERS)
    assert (served.greeting["encodings"][0], served.greeting["special"]) == ("gpt2", modes)
    assert served.ask("encode", text=" a", encoding="gpt2", special=modes[0]) == {"tokens": ids}


def test_a_tokenizer_decodes_and_refuses(serve):
    served = serve("a.py:gpt2", TOKENIZERS)
    assert served.ask("decode", tokens=[12520], encoding="gpt2") == {
        "hex": "20f09f",
        "text": " \ufffd",
    }
    refusal = served.ask("encode", text="<|endoftext|>", encoding="gpt2", special="reject")
    assert refusal["code"] == "special_token"


def test_a_tokenizer_of_ones_own_takes_the_name_it_is_given(serve):
    served = serve("a.py:Bytes", TOKENIZERS, "encoding=bytes")
    assert (served.greeting["encodings"], served.greeting["ops"]) == (["bytes"], ["encode"])


def test_the_process_ignores_prints_and_leaves_no_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my tools.py").write_text("import tools, os, sys\n" + dedent("""
        def f(tokens, max_length, stride):
            print("é\\ud800", sys.stdin.read()); os.write(1, b"{}\\n"); open("log.txt", "w").close()
            open(__file__ + ".cache", "w")
            return tools.pairs(tokens, max_length, stride)
    """))  # fmt: skip
    Path("tools.py").write_text(PAIRS)
    with Port.parse("my tools.py:f").connect(10) as connection:
        assert connection.greeting.name == "my tools.py:f"
        assert connection.ask("windows", FOUR)[0] == {"result": TWO_ROWS}
        connection.finish()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["my tools.py", "tools.py"]


BLOCK_SIZE = 128


def _cut(tokens):
    starts = range(len(tokens) - BLOCK_SIZE)
    return [(tokens[i : i + BLOCK_SIZE], tokens[i + 1 : i + BLOCK_SIZE + 1]) for i in starts]


def test_the_docs_wrapper_sets_a_scripts_globals(serve, root):
    page = (root / "docs/your-code.md").read_text("utf-8")
    wrapper = next(b for b in page.split("```") if "import run_clm" in b).removeprefix("python")
    Path("run_clm.py").write_text(
        "block_size = parse_arguments()\ndef group_texts(examples):\n"
        "    rows = list(zip(*[iter(examples['input_ids'][0])] * block_size))\n"
        "    return {'input_ids': rows, 'labels': rows}\n"
    )
    served = serve("a.py:blocks", wrapper, convention="huggingface")
    assert served.ask(stride=2) == {"inputs": [[10, 11], [12, 13]], "targets": [[10, 11], [12, 13]]}


def test_a_live_object_is_served():
    class Local:
        def __init__(self, tokens):
            assert tokens
            self.rows = _cut(tokens)

        def __iter__(self):
            return iter(self.rows)

    with port_of(Local) as port, port.connect(10) as connection:
        assert (port.name, bool(port.source)) == ("Local", True)
        assert connection.ask("windows", FOUR)[0] == {"result": TWO_ROWS}
        connection.finish()


def test_an_object_that_cannot_be_copied_says_so():
    with pytest.raises(CannotRun, match="cannot be copied"), port_of(n for n in []):
        pass


def test_ports_are_parsed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.py").touch()
    assert Port.parse("php") == Port("php")
    assert Port.parse("python 'my a.py' b.py:c").argv == ("python", "my a.py", "b.py:c")
    assert (
        replace(Port.parse("a.py:A"), hints=("n=a b",)).on_command_line() == "a.py:A --arg 'n=a b'"
    )
    for text in ("b.py:A", "", "python 'a"):
        with pytest.raises(CannotRun):
            Port.parse(text)
