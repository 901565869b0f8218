"""A paper's full text: naming it, finding a copy, and turning that into text.

`wanted` and `paper` stay light to import, since a cached paper needs nothing else.
"""
