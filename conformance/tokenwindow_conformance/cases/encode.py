"""Cases for encoding: the pattern, the merges and the special tokens of each encoding."""

from itertools import product

from tokenwindow_reference.tables import ENCODINGS as DEFINITIONS
from tokenwindow_reference.tables import MODELS

from ..protocol.arguments.values import END_OF_TEXT
from .draft import ENCODINGS, Cases, Dice, Draft, prefix_for

INHERITED = "constructor\ntoString\n__proto__\nvalueOf\nhasOwnProperty\nprototype\nlength"

# By rule and reason: each case's name and text.
TEXTS = {
    ("E1", "Text is encoded as it is: never trimmed, normalised or given a leading space."): {
        "empty": "",
        "word": "Hello",
        "april": "It was a bright cold day in April",
        "leading-space": " a",
        "trailing-space": "a ",
        "final-newline": "a\n",
        "crlf": "a\r\nb\rc\r\n\r\n",
        "bom": "\ufeffa\ufeff",
        "nul": "a\0b \0\0",
        "decomposed": "cafe\u0301 \u1112\u1161\u11ab a\u0323\u0307 a\u0307\u0323",
        "composed": "caf\u00e9 \ud55c \u212b \u2126",
        "compatibility": "\ufb01n \uff21\uff11 x\u00b2 \u2026 \u2122",
        "invisible": "a\u00adb\u200bc\u200dd\u2060e\u202ef\ufe0f",
        "replacement-character": "a\ufffdb\ufffd\ufffd\ufffd\ufffd",
        "escapes": '\\n \\u0041 &amp; &#39; %20 $1 \\0 {0} "q"',
    },
    ("E4", "Merging works on UTF-8 bytes, not on characters or UTF-16 units."): {
        "multi-byte": "“a”",
        "emoji": "hi 🦒 ok",
        "emoji-sequences": "👩\u200d👩\u200d👧 🇳🇿 👍🏽 1\ufe0f\u20e3",
        "astral-letters": "𝒜𝒷's 𠮷野家 𐐷",
        "latin-1": "naïve Straße ÿ¡¬®\u00ad",
        "byte-stand-ins": "Ġ Ċ Ġthe ĠĠ ▁the </w> ##ing",
        "last-scalar": "\U0010ffff\uffff\ud7ff\ue000",
    },
    ("E4", "Some hosts take this text for a number, a comment, false or an inherited key."): {
        "zero": "0",
        "zeros": "0 00 0.0 -0 a0 0\n0",
        "equal-numbers": "90210 90210 090210 and 00123 or 0123, 7654321 is 7654321",
        "numeric-keys": "0,10,007",
        "numeric-lookalikes": "1e3 0x1A 010 +1 1.50 9223372036854775808 00000000000000000001",
        "hashes": "###",
        "hash-runs": " ".join("#" * n + "\n" + "#" * n for n in (1, 2, 3, 4, 8, 16, 32, 33)),
        "inherited-keys": INHERITED,
        "keywords": "null\nfalse\ntrue\nundefined\nNaN\nNone\nnil\nArray",
    },
    ("E4", "The lowest rank joins first, and the leftmost among equals."): {
        "ties": "aaa aaaaa ooooooo zzz 11111 ..... !!!!!!! ------- ababababa",
        "not-longest-match": "unhappiness tokenization antidisestablishmentarianism Gisburn",
        "first-merge": " t the tt",
        "last-merge": " gazed gazedly",
    },
    ("E2", "Which apostrophes begin a contraction is exact, and differs between encodings."): {
        "contractions": "we'll WE'LL",
        "contractions-lower": "it's don't we're I've I'm he'll she'd",
        "contractions-upper": "IT'S DON'T WE'RE I'VE I'M HE'LL SHE'D",
        "contractions-mixed": "we'Ll we'lL we'Re we'rE we'Ve we'vE",
        "contractions-go-on": "'sand'tis'rest'very'more'llama'day",
        "contractions-go-on-upper": "'Sand'This'REST'Very'More'Llama'Day'VEry'lLama",
        "not-contractions": "o'clock ma'am rock'n'roll y'all 'em a'l a'r a'v a'",
        "contraction-after-space": "a 's  't\n's ''s !'s 1's",
        "curly-apostrophe": "it’s we’ll don’t ʼs `s ´s",
        "long-s": "it'ſ it'ſt 'ſ's it'ſ'the A'ſ'll it'ſ'ten it'ſ'day",
    },
    ("E2", "White space gives its last character to the text that follows."): {
        "blank-lines": "a\n\nb\n\n",
        "four-spaces": "a    b",
        "only-spaces": "     ",
        "only-newlines": "\n\n\n",
        "trailing-spaces": "a   ",
        "spaces-then-final-newline": "a  \n",
        "newline-then-final-spaces": "a\n\n  ",
        "indentation": "if a:\n    b\n\n        c\n\td\n\t\te",
        "tab-before-word": "a\tb\t1\t! \tc",
        "no-break-space": "a\u00a0b \u00a0c\u00a0\u00a0\u00a0d\u00a0\u00a0",
        "mongolian-separator": "a \u180eb",
    },
    ("E2", "Each encoding has its own rule for digits, punctuation, marks and capitals."): {
        "digits": "1 12 123 1234 12345 123456 1234567 2024 1000000 3.14159",
        "digits-in-words": "a1b22c333 4th x86_64 h2o",
        "other-digits": "١٢٣٤٥ १२३४ １２３４ ½⅓²³ⅧⅨ〇",
        "underscores": "_a a_ a_b __init__ _1 a._b (_)",
        "punctuation-then-word": '(a) .b ,c "d" -e --f $g',
        "punctuation-then-newline": "a.\nb;\n\nc {\r\n}\n// d\n*/\n/e",
        "camel-case": "camelCase XMLHttpRequest iPhone McDonald ABCdef ǅa aǅ YouTube",
        "marks": "नमस्ते दुनिया ภาษาไทยที่นี่ مَرْحَبًا e\u0301's \u0301a",
        "caseless-letters": "日本語ABCabc 中文aB ʰA Aʰb 天天中彩票APP 亚洲AV",
    },
    ("E3", "The classes are Unicode 16.0's, not an older or newer version's."): {
        "unicode-15": "\U00031350's",
        "unicode-15-1": "\U0002ebf0's",
        "unicode-16": "\u1c89's \U00010d4a's \U00016d70's",
        "unicode-17": "\u088f's",
        "unicode-17-blocks": "\U00010940's \U00011db0's \U00011de0's \U000323b0's",
    },
}

SPECIAL_TEXTS = {
    "between": f"a{END_OF_TEXT}b",
    "alone": END_OF_TEXT,
    "at-both-ends": f"{END_OF_TEXT}a{END_OF_TEXT}",
    "in-a-row": END_OF_TEXT * 3,
    "among-spaces": f"a  {END_OF_TEXT}  b\n\n{END_OF_TEXT}\n\nc {END_OF_TEXT} ",
    "among-punctuation": f"!<{END_OF_TEXT}>.'{END_OF_TEXT}'s",
    "beside-zero": f"0{END_OF_TEXT}0{END_OF_TEXT}0",
    "after-astral": f"🦒é{END_OF_TEXT}🦒",
    "after-false-start": f"<|endof{END_OF_TEXT}text|>",
    "near-misses": "<|endoftext| |endoftext|> <|ENDOFTEXT|> <| endoftext |> <endoftext> <|end|>",
    "other-encodings": "<|fim_prefix|>a<|fim_middle|><|fim_suffix|> <|endofprompt|>",
    "end-of-prompt-first": f"<|endofprompt|>a{END_OF_TEXT}",
    "other-models": "<|im_start|>a<|im_end|><|startoftext|><s></s>[CLS]<unk>",
    "none": "plain text",
    "empty": "",
}

# One of each kind of character that some pattern tells apart.
KINDS = ["a", "B", "1", ".", "'", "s", " ", "\n", "\r", "\t", "/", "\u00a0", "語", "\u0301"]
FRAGMENTS = [
    *KINDS,
    *["the", "ing", "er", "tion", "The", "AND", "ll", "re", "ve", "t", "d", "m", "S", "LL", "ſ"],
    *["0", "00", "19", "2000", "٣", "...", "--", "==", '"', ")", "_", "#", "\\", "<|", "|>"],
    *["  ", "\n\n", "\r\n", "\u3000", "\x85", "\x1c", "\0", "é", "ß", "я", "の", "🦒", "’"],
]


def cases() -> Cases:
    for encoding in ENCODINGS:
        encode = Draft(
            "encode", prefix_for("encode", encoding), text="", encoding=encoding, special="allow"
        )
        yield from _texts(encode)
        yield from _special(encode)
        # p50k shares GPT-2's pattern, and all of its ranks but those for runs of spaces.
        yield from _runs(encode)
        if encoding != "p50k_base":
            yield from _combinations(encode)
    yield from _arguments()
    yield from _models()


def _texts(encode: Draft) -> Cases:
    for (rule, why), texts in TEXTS.items():
        for name, text in texts.items():
            yield encode(name, rule, why, text=text)


def _special(encode: Draft) -> Cases:
    for name, text in SPECIAL_TEXTS.items():
        for mode in ("allow", "ordinary", "reject"):
            why = f"In mode {mode}, only the encoding's own special tokens count, spelt exactly."
            rule = "E5" if mode == "allow" else "E6"
            yield encode(f"special/{name}/{mode}", rule, why, text=text, special=mode)
    why = "Ordinary mode changes nothing but special tokens."
    text = "\ufeff we'll  0\r\n\0e\u0301 "
    yield encode("special/raw-text/ordinary", "E6", why, text=text, special="ordinary")


def _runs(encode: Draft) -> Cases:
    units = {"space": " ", "newline": "\n", "letter": "a", "digit": "7", "dash": "-", "kana": "の"}
    for name, unit in units.items():
        text = "x".join(unit * n for n in range(1, 34)) if unit.isspace() else ""
        text = text or " ".join(unit * n for n in (*range(1, 18), 63, 64, 65, 127, 129, 255, 257))
        yield encode(f"runs/{name}", "E4", "A run merges by rank at every length.", text=text)
    dice = Dice(1)
    for length in (30, 100, 300, 1000):
        why = "A long piece merges as a whole, never in parts."
        text = dice.text(["the", "re", "in", "g", "s", "at", "ion", "e", "o", "un"], length)
        yield encode(f"runs/syllables-{length}", "E7", why, text=text)


def _combinations(encode: Draft) -> Cases:
    for number, first in enumerate(KINDS):
        text = END_OF_TEXT.join(first + "".join(rest) for rest in product(KINDS, repeat=2))
        why = f"Every three kinds of character in a row, starting with {first!a}."
        yield encode(f"triples/{number:02}", "E2", why, text=text)
    for number, run in enumerate(product(" \n", repeat=4)):
        text = END_OF_TEXT.join(
            before + "".join(run) + after for before in ("", "a", ".") for after in ("", "a", "'s")
        )
        why = "Spaces and newlines in every order, before and after each kind of text."
        yield encode(f"white-space/{number:02}", "E2", why, text=text)
    dice = Dice(2)
    for number in range(60):
        why = "Seeded fragments meet in ways that nobody would think to write."
        yield encode(f"mixed/{number:02}", "E2", why, text=dice.text(FRAGMENTS, 4 + number))


def _arguments() -> Cases:
    encode = Draft("encode", text="a    b", encoding="gpt2", special="allow")
    yield encode("r50k_base/alias", "V1", "r50k_base is GPT-2.", encoding="r50k_base")
    why = "Arguments are checked even when there is nothing to encode."
    yield encode("invalid/mode-for-empty-text", "E6", why, text="", special="all")
    yield encode("invalid/encoding-for-empty-text", "V1", why, text="", encoding="gpt3")
    for marker in list(DEFINITIONS["cl100k_base"]["special_tokens"])[1:]:
        yield encode(
            f"cl100k_base/special/{marker.strip('<|>')}/reject",
            "E6",
            "Each special token is rejected, not only the end of text.",
            text=f"a{marker}",
            encoding="cl100k_base",
            special="reject",
        )


def _models() -> Cases:
    model = Draft("model")
    for name in MODELS["names"]:
        yield model(f"name/{name}", "V4", "An exact name comes before any prefix.", model=name)
    for prefix in MODELS["prefixes"]:
        name = f"prefix/{prefix.replace(':', '-')}x"
        yield model(name, "V4", "The longest prefix decides.", model=prefix + "x")
    for base in (prefix for prefix in MODELS["prefixes"] if not prefix.startswith("ft:")):
        why = "A fine-tune has its own prefixes, and is not looked up by its base."
        yield model(f"fine-tune/{base}x", "V4", why, model=f"ft:{base}x:acme")
