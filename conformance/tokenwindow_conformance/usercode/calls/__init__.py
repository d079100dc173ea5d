"""Calling the user's code, and reading what it returns."""
