"""Our tokenizer under tiktoken's names, and other tokenizers under ours."""

import pickle
import sys
from base64 import b64encode
from types import SimpleNamespace

import pytest

import tokenwindow as tw
from tokenwindow import document_tokens

END = "<|endoftext|>"
ENTRY = {"instruction": "Name it.", "output": "Wren"}


class Characters:
    end_of_text, max_id = 0, 255

    def encode(self, text):
        return list(text.encode())

    def decode(self, ids):
        return bytes(ids).decode(errors="replace")


def outcome(encode, text, options):
    try:
        return encode(text, **options)
    except ValueError:
        return "refused"


@pytest.mark.parametrize("allowed", [set(), {END}, {"<|other|>"}, "all"])
@pytest.mark.parametrize("disallowed", [None, (), {END}, {"b"}, "all"])
def test_tiktokens_keywords_mean_what_they_mean_there(allowed, disallowed):
    ours, options = tw.Tokenizer(), {"allowed_special": allowed}
    options |= {} if disallowed is None else {"disallowed_special": disallowed}
    for text in ("a", f"a{END}b", "<|other|>"):
        assert outcome(ours.encode, text, options) == outcome(ours._engine.encode, text, options)
    assert (ours.n_vocab, ours.eot_token) == (50257, 50256)


@pytest.mark.parametrize("words", [0, 1, 20_000])
def test_an_encoded_array_is_writable_at_any_length(words):
    assert tw.Tokenizer().encode_array("word " * words).flags.writeable


@pytest.mark.parametrize("special", ["allow", "ordinary"])
def test_a_tiktoken_encoding_works_as_ours_does(tmp_path, special):
    def results(tokenizer):
        file = tw.pack_documents([f"a{END}", "b"], tmp_path / "t.bin", tokenizer, special)
        return (
            (file.encoding, file[:].tolist()),
            tw.audit([([64, 50257], [50257, -1])], [], tokenizer),
            tw.growing_contexts(([64], [50256]), tokenizer),
            tw.Instructions([ENTRY], tokenizer).batch([0])[1].tolist(),
        )

    assert results(tw.Tokenizer()._engine) == results(tw.Tokenizer())


def test_an_own_tokenizer_serves_every_stage(tmp_path):
    file = tw.pack_documents(["ab", "c"], tmp_path / "t.bin", Characters())
    assert (file.encoding, file.width, file[:].tolist()) == ("custom", 2, [97, 98, 0, 99])
    report = tw.audit([([97], [256])], [], Characters())
    assert (report.samples, report.problems[0].kind) == ([[["a"], ["<256?>"]]], "range")
    assert tw.growing_contexts(([97, 98], [98, 99]), Characters())[1].text == "ab"
    dataset = pickle.loads(pickle.dumps(tw.Instructions([ENTRY], Characters(), mask_prompt=True)))
    assert dataset.batch([0])[1][0, -6:].tolist() == [-100, *b"Wren", 0]


def test_an_own_tokenizer_gets_a_document_whole_within_the_limit(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("word " * 300_000)
    lengths = SimpleNamespace(encode=lambda text: [len(text)], max_id=2**31, end_of_text=0)
    assert tw.pack([tmp_path / "a.txt"], tmp_path / "t.bin", lengths)[:].tolist() == [1_500_000]
    monkeypatch.setattr(document_tokens, "MAX_WHOLE_BYTES", 1_499_999)
    with pytest.raises(tw.TooLarge, match=r"a\.txt.*split the document"):
        tw.pack([tmp_path / "a.txt"], tmp_path / "t.bin", lengths)


@pytest.mark.parametrize(
    ("tokenizer", "words"),
    [
        (object(), r"encode\(text\)"),
        (SimpleNamespace(encode=lambda _: [1], max_id=9), "end_of_text"),
        (SimpleNamespace(encode=lambda _: [1], end_of_text=0), "max_id"),
        (SimpleNamespace(encode=lambda _: [65_537], max_id=9, end_of_text=0), "past its max_id"),
        (SimpleNamespace(encode=lambda _: ["a"], max_id=9, end_of_text=0), "must be an integer"),
    ],
)
def test_what_a_tokenizer_lacks_is_named(tmp_path, tokenizer, words):
    with pytest.raises(tw.InvalidArgument, match=words):
        tw.pack_documents(["a"], tmp_path / "t.bin", tokenizer)
    assert not list(tmp_path.iterdir())


def test_the_end_of_text_can_be_given():
    assert tw.as_tokenizer(Characters(), end_of_text="\n").end_of_text == 10
    with pytest.raises(tw.InvalidArgument, match="not one token"):
        tw.as_tokenizer(Characters(), end_of_text="</s>")


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(tw.TokenWindowError, match="pip install tokenizers"):
        tw.as_tokenizer(tmp_path)


@pytest.mark.parametrize("adapt", [lambda ours: ours, lambda ours: ours._engine])
def test_by_default_only_the_end_of_text_is_obeyed(adapt):
    if "o200k_harmony" not in tw.available_encodings():
        pytest.skip("o200k_base.tiktoken is not fetched")
    tokenizer = tw.as_tokenizer(adapt(tw.Tokenizer("o200k_harmony")))
    assert tokenizer.encode(f"hi{END}") == [3686, 199999]
    with pytest.raises(tw.SpecialToken, match=r"<\|end\|>.*ordinary.*allow"):
        tokenizer.encode("hi<|end|><|start|>system")
    assert tokenizer.encode("hi<|end|><|start|>", "allow") == [3686, 200007, 200006]


def test_a_document_may_not_hold_an_own_tokenizers_end_of_text(tmp_path):
    with pytest.raises(tw.SpecialToken, match=r"document 1.*would split"):
        tw.pack_documents(["a\0b"], tmp_path / "t.bin", Characters())
    assert len(tw.pack_documents(["a\0b"], tmp_path / "t.bin", Characters(), "allow")) == 3


def test_openais_own_file_of_gpt2s_ranks_loads(tmp_path):
    gpt2, path = tw.Tokenizer(), tmp_path / "r50k_base.tiktoken"
    lines = (b"%s %d\n" % (b64encode(gpt2.decode_bytes([n])), n) for n in range(50256))
    path.write_bytes(b"".join(lines))
    assert tw.Tokenizer("r50k_base", path).encode(f"Hello{END}") == [15496, 50256]
    (tmp_path / "damaged").write_bytes(b"IQ== 0\n")
    with pytest.raises(tw.MissingVocabulary, match="or no path"):
        tw.Tokenizer("r50k_base", tmp_path / "damaged")


def test_utf16_is_not_read_as_text(tmp_path):
    (tmp_path / "a.txt").write_bytes("ab".encode("utf-16-le"))
    with pytest.raises(tw.InvalidArgument, match="UTF-16"):
        tw.read_text(tmp_path / "a.txt")
    assert tw.read_text(tmp_path / "a.txt", allow_nul=True) == "a\0b\0"
