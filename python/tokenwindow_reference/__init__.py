"""The reference: docs/spec.md as plain Python, a file to a stage. It writes the golden fixtures.

The path from text to batches is these files, in this order:

    text        a file's bytes become text
    pieces      text is cut into pieces, roughly words
    merge       each piece's bytes merge into tokens
    tokenizer   pieces and merges together, with special tokens, and the way back
    windows     token IDs are cut into inputs and shifted targets
    shuffle     a seed becomes an order
    batches     an order is shared between processes, and cut into batches
    loader      batches of windows, epoch after epoch

>>> tokens = Tokenizer("gpt2").encode("The ferry was late again.")
>>> tokens
[464, 26450, 373, 2739, 757, 13]
>>> for inputs, targets in Loader(Windows(tokens, max_length=2, stride=2), batch_size=2):
...     print(inputs, targets)
[[464, 26450], [373, 2739]] [[26450, 373], [2739, 757]]

They lean on checks, errors and tables, which hold no algorithm. All the rest is in extras/.
"""

from .batches import Batches
from .errors import TokenWindowError
from .extras.account import account, account_rows
from .extras.audit import audit
from .extras.collate import collate
from .extras.contexts import growing_contexts
from .extras.conventions import convention_batches
from .extras.entries import read_entries
from .extras.instructions import Instructions, format_entry, format_prompt
from .extras.models import encoding_name_for_model
from .extras.pack import pack
from .extras.rows import Rows
from .extras.sampling import block_indices, random_starts
from .extras.sequences import Sequences, causal_mask, flatten, join_documents
from .extras.split import draw, split
from .extras.token_file import TokenFile
from .extras.vocabulary import Vocabulary
from .loader import Loader
from .shuffle import randperm
from .tables import available_encodings
from .text import read_text
from .tokenizer import Tokenizer
from .windows import Windows

__all__ = [
    "Batches",
    "Instructions",
    "Loader",
    "Rows",
    "Sequences",
    "TokenFile",
    "TokenWindowError",
    "Tokenizer",
    "Vocabulary",
    "Windows",
    "account",
    "account_rows",
    "audit",
    "available_encodings",
    "block_indices",
    "causal_mask",
    "collate",
    "convention_batches",
    "draw",
    "encoding_name_for_model",
    "flatten",
    "format_entry",
    "format_prompt",
    "growing_contexts",
    "join_documents",
    "pack",
    "random_starts",
    "randperm",
    "read_entries",
    "read_text",
    "split",
]
