"""Profiles: named sets of operations, each of which one kind of port can meet in full."""

from .operations import OPERATIONS

_OPERATIONS = {
    "tokenizer": "encode decode",
    "windows": "windows",
    "core": "read encode decode windows batches pipeline",
    "loader": "batches shards resume checkpoint restore",
    "rows": "rows row document_rows account_rows convention random_starts blocks",
    "sequences": "lookup sequences mask join join_documents flatten",
    "splits": "split split_text draw audit overlap account",
    "instructions": "instruction entries collate instruction_batches template masked_batch "
    "mapped_entries",
    "token-files": "pack pack_documents token_file token_file_parts",
}
FULL = "full"
PROFILES = {name: ops.split() for name, ops in _OPERATIONS.items()} | {FULL: list(OPERATIONS)}
