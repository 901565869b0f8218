"""A citing sentence against the cited work's text."""
