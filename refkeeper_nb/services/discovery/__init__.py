"""Finding works that nobody has cited yet: searches, and the links between works and authors.

Each module adds these calls to the module of the same name one level up, whose pace and parsers it shares.
"""
