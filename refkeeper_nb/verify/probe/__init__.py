"""Trying the live registries with citations whose verdicts are known."""
