"""Holding PHP or JavaScript code in a process of its own."""
