"""Checking citations: pure comparison with records, and a planner that decides whom to ask, in which batches."""

from refkeeper_nb.verify.checking import Checked, check
from refkeeper_nb.verify.versions import two_versions

__all__ = ["Checked", "check", "two_versions"]
