"""The store, and what a capture or a decision changes in it. This is the only code that writes refs/."""
