"""Finding works for the statements of a text that cite none."""
