"""Other programs and accounts: Zotero, Cited and AI4Scholar."""
