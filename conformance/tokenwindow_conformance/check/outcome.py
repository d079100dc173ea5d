"""Moved to fixtures/outcome.py."""

from ..fixtures.outcome import Outcome, Status

__all__ = ["Outcome", "Status"]
