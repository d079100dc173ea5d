"""Holding a recording to the laws that every convention obeys, and reporting on it."""
