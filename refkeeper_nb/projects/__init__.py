"""Folders, globs and manuscripts of many files: which files they are, and whether their citekeys agree."""
