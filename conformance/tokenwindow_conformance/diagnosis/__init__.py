"""Sorting a run's failures into kinds, and saying of each what the evidence shows.

A kind gets a cause if a catalogued fault gives the very same wrong answers. Otherwise it gets
findings: facts that are measured on the answers, and so need no guess.
"""
