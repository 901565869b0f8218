"""Small pure helpers for the text of references, shared by every layer above."""
