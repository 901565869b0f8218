"""Reading the user's Zotero library."""
