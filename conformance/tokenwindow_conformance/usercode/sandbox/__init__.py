"""Keeping the user's code away from the user's files: it runs in a copy, and writes only there."""
