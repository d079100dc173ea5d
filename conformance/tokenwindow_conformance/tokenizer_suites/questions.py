"""Questions about whole texts: added tokens, the file's own patterns, mixtures and long runs."""

from itertools import product
from typing import Any

from ..cases.draft import Cases, Dice, Draft
from ..protocol.messages import Json
from .steps import TOKEN_FLAGS, steps

TEXTS = {
    "empty": "",
    "word": "hello",
    "capitals": "Hello WORLD",
    "leading-space": " a",
    "trailing-space": "a ",
    "only-spaces": "   ",
    "spaces-before-digits": "a  12  3",
    "line-ends": "a\nb\r\nc\rd\n\n",
    "indentation": "if a:\n    b\n\n        c\n\td",
    "sentence": "Well, it's 3 o'clock. Don't go! I'm sure they've left; we're late, are we not?",
    "spaced-punctuation": "a . b ? c ! d , e ' f n't g 'm h do not i 's j 've k 're",
    "contractions": "it's IT'S we'll WE'LL 'sand it’s it'ſ y'all ''s 1's",
    "digits": "1 12 123 1234 12345 2024 1000000 3.14159 a1b22 ١٢٣٤ １２３ ½²³ⅧⅨ",
    "punctuation": "(a) --b ...c $d^e `f` g_h i+j=k <l> ¿m? «n» 。、",
    "camel-case": "camelCase XMLHttpRequest iPhone ǅa",
    "accents": "café naïve Ångström",
    "decomposed": "cafe\u0301 \u1112\u1161\u11ab a\u0323\u0307 a\u0307\u0323 \u0301a か\u3099",
    "compatibility": "\ufb01n \uff21\uff11 x\u00b2 \u2026 \u2122 \u212b ｶﾞ ㈱ \ufdfa",
    "final-sigma": "ΟΔΟΣ ΟΔΟΣ. Σ",
    "special-casing": "İstanbul ıI Straße ẞ ǰ",
    "chinese": "a中文b 日本語のテキスト 𠮷野家",
    "scripts": "नमस्ते दुनिया ภาษาไทยที่นี่ مَرْحَبًا שָׁלוֹם Привет 한국어",
    "emoji": "hi 🦒 👩\u200d👩\u200d👧 🇳🇿 👍🏽 1\ufe0f\u20e3 ❤\ufe0f",
    "unknown-run": "a\U00013000\U00013001\U00013002b \U00013000 \U00013001 \x04\x06\x13",
    "replacement-character": "a\ufffdb \ufffd\ufffd",
    "stand-ins": "Ġthe Ċ ▁the a▁b ▁ ▁▁ ##ing a##b a</w> <0x41> @@",
    "inherited-keys": "constructor toString __proto__ valueOf\nhasOwnProperty\nconstructor",
    "ties": "aaa aaaaa ooooooo zzz 11111 ..... !!!!!!! ------- ababababa",
}
KINDS = ["a", "B", "1", " ", "\n", ".", "'s", "é", "\u0301", "中", "🦒", "\u00a0"]
RUNS = {"letters": "a", "words": "ab ", "digits": "12", "spaces": " ", "newlines": "\n"}
RUNS |= {"punctuation": "=", "chinese": "中", "emoji": "🦒", "marks": "\u0301"}


def cases(settings: Json, encode: Draft) -> Cases:
    for name, text in TEXTS.items():
        why = "Text of a kind that ports of tokenizers get wrong."
        yield encode(f"text/{name}", "model", why, text=text)
    for number, (first, second) in enumerate(product(KINDS, repeat=2)):
        why = "Every three kinds of character in a row, and every two at the start."
        text = "".join(first + second + third + "x" for third in KINDS) + first + second
        yield encode(f"kinds/{number:03}", "pre_tokenizer", why, text=text)
    added = settings.get("added_tokens") or []
    yield from _added_tokens(added, encode)
    literals = sorted({text for _, step in steps(settings) for text in _literals(step)})
    for number, literal in enumerate(literals):
        why = "A string that one of the file's steps seeks or inserts, already in the text."
        text = f"{literal}a{literal}b {literal} c{literal}{literal}{literal}d {literal}e{literal}"
        yield encode(f"patterns/{number:03}", "pre_tokenizer", why, text=text)
    dice = Dice(2)
    parts = [*" ".join(TEXTS.values()).split(" "), *KINDS * 8, *literals]
    parts += [token["content"] for token in added[:10] + added[-10:]]
    for number in range(200):
        why = "A seeded mixture, for what no one case foresaw."
        yield encode(f"mixed/{number:03}", "model", why, text=dice.text(parts, 2 + number // 8))
    yield from _long(settings["model"], encode)


def _added_tokens(added: list[Json], encode: Draft) -> Cases:
    why = "An added token beside spaces, letters and its like, and nearly spelt."
    seen = set()
    for token, other in zip(added, added[-1:] + added[:-1], strict=True):
        contexts = _contexts(token["content"], other["content"])
        prefix = f"added/{token['id']:06}"
        yield encode(f"{prefix}/alone", "added_tokens", why, text=token["content"])
        # The first token with these flags has a case for each context, which is easier to read.
        if (flags := tuple(token.get(flag) for flag in TOKEN_FLAGS)) in seen:
            contexts = {"among-others": "|".join(contexts.values())}
        seen.add(flags)
        for name, text in contexts.items():
            yield encode(f"{prefix}/{name}", "added_tokens", why, text=text)


def _contexts(token: str, other: str) -> dict[str, str]:
    wide = "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in token)
    return {
        "letters": f"a{token}b",
        "one-letter": f"a{token}.{token}b",
        "word-characters": f"1{token}.{token}_.é{token}.{token}中",
        "spaces": f"a {token} b",
        "many-spaces": f"a   {token}   b",
        "other-spaces": f"a\n{token}\nb\t{token}\tc\u00a0{token}\u3000d\u0085{token}\ufeffe",
        "twice": f"{token}{token} {token}",
        "another": f"{other}{token}{other} {token} {other}\n{token}\n{other}",
        "cut": f"{token[:-1]}.{token[1:]}.{token[:-1]}{token}",
        "other-case": f"{token.lower()} {token.upper()}",
        "full-width": wide.replace(" ", "\u00a0"),
        "interrupted": f"{token[:1]}\u200b{token[1:]}.{token[:1]}\x01{token[1:]}",
        "marked": f"{token}\u0338 {token}\u0301",  # NFC joins > and U+0338
    }


def _literals(step: Json) -> list[str]:
    pattern = step.get("pattern")
    values: list[Any] = [
        step.get(key) for key in ("replacement", "prepend", "delimiter", "content")
    ]
    for value in pattern.values() if isinstance(pattern, dict) else []:
        values += value.values() if isinstance(value, dict) else [value]
    return [value for value in values if value and isinstance(value, str)]


def _long(model: Json, encode: Draft) -> Cases:
    limit = min(model.get("max_input_chars_per_word") or 100, 2000)
    letters = {"ascii": "a", "two-bytes": "д", "astral": "𐐷", "accented": "e\u0301"}
    for (name, letter), extra in product(letters.items(), (-1, 0, 1)):
        why = "WordPiece gives up on a word past a length, which it counts in characters."
        text = letter * (limit + extra)
        yield encode(f"long/word/{name}-{limit + extra}", "model", why, text=text)
    for name, unit in RUNS.items():
        why = "A run that is longer than a buffer, a cache's key or a model's context."
        yield encode(f"long/run/{name}", "model", why, text=f"x{unit * 1031}x")
    why = "A long text is never truncated."
    yield encode("long/text", "model", why, text=" ".join([TEXTS["sentence"]] * 400))
