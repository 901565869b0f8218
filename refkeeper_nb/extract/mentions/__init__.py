"""The places where a text points to a work that it cites."""
