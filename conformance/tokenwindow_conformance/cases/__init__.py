"""The golden cases' questions. The reference gives the answers, in `emit`."""

from . import (
    audit,
    batches,
    conventions,
    decode,
    documents,
    encode,
    encodings,
    instructions,
    long_inputs,
    option_sizes,
    pack,
    prompts,
    read,
    resume,
    rows,
    sampling,
    sequences,
    split,
    token_files,
    unicode,
    vocabulary,
    windows,
)

# A file of cases each. These hold no placeholders, so any test framework can read them as they are.
PLAIN = {
    "read": read.cases,
    "encode": encode.cases,
    "unicode": unicode.cases,
    "vocabulary": vocabulary.cases,
    "decode": decode.cases,
    "windows": windows.cases,
    "batches": batches.cases,
    "sequences": sequences.cases,
    "split": split.cases,
    "audit": audit.cases,
    "instructions": instructions.cases,
    "pack": pack.cases,
}
# Edition 2 has files of its own, so that a program which reads the others meets nothing new.
EDITION_2 = {
    "encodings": encodings.cases,
    "rows": rows.cases,
    "conventions": conventions.cases,
    "sampling": sampling.cases,
    "resume": resume.cases,
    "documents": documents.cases,
    "prompts": prompts.cases,
    "token-files": token_files.cases,
    "option-sizes": option_sizes.cases,
}
# These run last, so that a port that is too slow for them has answered everything else.
LAST = {"long": long_inputs.cases}
