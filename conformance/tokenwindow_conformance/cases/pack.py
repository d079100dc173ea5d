"""Cases for token files."""

from .draft import ENCODINGS, END_OF_TEXT, Cases, Draft, prefix_for

DOCUMENTS = {
    "one": ("F2", "IDs are little-endian, and as wide as the encoding needs.", ["a gazed 語"]),
    "narrow-ids": ("F2", "The width follows the encoding, not the IDs that occur.", ["a"]),
    "three": ("F1", "The end of text stands between documents only.", ["a\n", "\nb ", " c"]),
    "empty": ("F1", "An empty file has no IDs.", [""]),
    "empty-between": ("F1", "An empty document still counts.", ["", "0", "", "b", ""]),
    "bom-and-crlf": ("F1", "Each file is read on its own.", ["\ufeffa\r", "\ufeff\nb\r\n"]),
    "special-token": ("F1", "A special token is allowed.", [f"a{END_OF_TEXT}", "b"]),
}


def cases() -> Cases:
    for encoding in ENCODINGS:
        pack = Draft("pack", prefix_for("pack", encoding), files=[], encoding=encoding)
        for name, (rule, why, texts) in DOCUMENTS.items():
            yield pack(name, rule, why, files=[text.encode().hex() for text in texts])
    pack = Draft("pack", files=[], encoding="gpt2")
    yield pack("no-files", "F1", "No documents give no IDs.")
    why = "A character cannot begin in one file and end in the next."
    yield pack("invalid/cut-character", "R4", why, files=["61c3", "a9"])
