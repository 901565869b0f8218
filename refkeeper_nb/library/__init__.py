"""The store, citekeys and export formats. This is the only code that writes refs/."""
