"""Tracing rows to the documents that they were made from."""
