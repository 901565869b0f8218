"""Whom to ask about which citation, in which order and batches."""
