"""Cases for packing texts into a token file."""

from ..protocol.arguments.values import END_OF_TEXT
from .draft import ALL_ENCODINGS, ENCODINGS, Cases, Draft, prefix_for

DOCUMENTS = {
    "one": ("F2", "IDs are little-endian, and as wide as the encoding needs.", ["a gazed 語"]),
    "narrow-ids": ("F2", "The width follows the encoding, not the IDs that occur.", ["a"]),
    "three": ("F1", "The end of text stands between documents only.", ["a\n", "\nb ", " c"]),
    "empty": ("F1", "An empty file has no IDs.", [""]),
    "empty-between": ("F1", "An empty document still counts.", ["", "0", "", "b", ""]),
    "bom-and-crlf": ("F1", "Each file is read on its own.", ["\ufeffa\r", "\ufeff\nb\r\n"]),
    "special-token": ("F1", "A special token is allowed.", [f"a{END_OF_TEXT}", "b"]),
}
# A port that streams cuts a file at its last safe place. Each of these ends near an unsafe one.
ENDINGS = (
    *("का", "ที่", "e\u0301s", "it's", "I'LL", "aB", "語語", "a_b", "1234", "1²", " 1", " .", "..."),
    *(".a", ".\n", ".\n/", "a\n\n", "a  ", "a \n", "\n a", "a\u00a0 b", "a\t\tb"),
    *(END_OF_TEXT, "<|fim_prefix|>", "<|reserved_200000|>"),
)


def cases() -> Cases:
    for encoding in ENCODINGS:
        pack = Draft("pack", prefix_for("pack", encoding), files=[], encoding=encoding)
        for name, (rule, why, texts) in DOCUMENTS.items():
            if encoding == "gpt2" or rule == "F2":
                yield pack(name, rule, why, files=[text.encode().hex() for text in texts])
    pack = Draft("pack", files=[], encoding="gpt2")
    yield pack("no-files", "F1", "No documents give no IDs.")
    why = "A character cannot begin in one file and end in the next."
    yield pack("invalid/cut-character", "R4", why, files=["61c3", "a9"])

    options = {"encoding": "gpt2", "special": "allow", "separator": "after"}
    pack = Draft("pack_documents", files=["61", "62"], **options)
    yield pack("after/empty", "F6", "The sidecar counts the separators too.", files=["", "61", ""])
    for encoding in ("r50k_base", "cl100k_base"):
        yield pack(
            f"{encoding}/sidecar", "F3", "It gives the name and the width.", encoding=encoding
        )
    for encoding in ALL_ENCODINGS:
        why = "A text is cut into chunks only where that changes no ID."
        endings = [text.encode().hex() for text in ENDINGS]
        yield pack(f"{encoding}/endings", "F4", why, files=endings, encoding=encoding)
    for mode in ("allow", "ordinary", "reject"):
        why = "The mode applies to the text, never to the separator."
        yield pack(f"special/{mode}", "F1", why, files=[END_OF_TEXT.encode().hex()], special=mode)
    yield pack("special/none-to-reject", "F1", why, special="reject")
