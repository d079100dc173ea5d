"""What is built on the path from text to batches. Nothing on that path needs any of it.

Other trainers' rows and orders    spans, rows, sampling, conventions
Fine-tuning on instructions        entries, strict_json, instructions, collate
Short examples and documents       vocabulary, sequences
Tokens on disk                     pack, layouts, token_file
Looking at the data                split, contexts, audit, account
Which encoding a model uses        models
"""
